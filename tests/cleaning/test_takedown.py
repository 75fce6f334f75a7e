"""`--drop-query` finds a phrase in any case, spacing or possessive, and in the metadata too."""

import json
import os
import random
import re
from pathlib import Path

import pyarrow as pa
import pytest
import shards
from shards import lines_of, load, save, save_lines
from test_output import everything_in
from test_rules import BARE_WORDS

import mmmonkey
from mmmonkey.cleaning.rules.takedown_phrase import QuickTest, TakedownPhrase, folded
from mmmonkey.text.batch import Given

HOLDING = [
    *({"text": text} for text in ("Ask Ida Moss.", "IDA MOSS", "ida moss's hat", "Ida Moss’s")),
    *({"text": f"(Ida{gap}Moss)"} for gap in ("\r\n", "\n\n", "\u00a0", "  \t", "-", "", "\n> ")),
    *({"text": text} for text in ("_Ida Moss_", "**Ida** **Moss**", "ida.moss@example.org")),
    *({"text": text} for text in ("Ｉｄａ Ｍｏｓｓ", "Ida Mo\u00adss", "İDA MOß", "見Ida Moss了")),
    {"text": "x", "author": "Ida Moss"},
    {"text": "", "deep": [{"by": ["é", "IDA\nMOSS"]}]},
    {"text": "😀", "url": "https://example.org/?q=see%20Ida%20Moss"},
    {"text": None, "mentions": {"Ida Moss": 3}},
    *({"text": text} for text in (r'say("By:\nIda\tMoss")', "Ida&nbsp;Moss", "\x1b[1mIda Moss")),
    *({"text": text} for text in ("I\u200dda Moss\ufe0f", r"C:\tmp\Ida Moss", "Ida%2BMoss")),
    {"text": "y", "arguments": json.dumps({"body": json.dumps("Regards,\nİda Moss")})},
]
OTHERS = [
    *({"text": text} for text in ("Ida Mossberg", "Aida Moss", "Ida and Moss", "Moss, Ida", "😀")),
    {"text": "Moss", "first": "Ida", "last": "Moss"},
]


@pytest.mark.parametrize("phrase", ["Ida Moss", "ida  moss's"])
@pytest.mark.parametrize(
    "reading",
    [
        BARE_WORDS,
        {"verbatim": True},
        *({"unit": u} for u in ("char", "whitespace", "byte", "word")),
    ],
)
def test_every_form_goes_on_every_unit(cleaned, reading, phrase):
    records = random.Random(0).sample(HOLDING + OTHERS, len(HOLDING + OTHERS))
    save_lines("a.jsonl", records)
    result = cleaned("a.jsonl", "b.jsonl", reading, drop_query=[phrase, "nobody"])
    assert lines_of("b.jsonl") == [record for record in records if record in OTHERS]
    assert result.removed["drop-query"].documents == len(HOLDING)
    assert result.unmet_queries == ["nobody"]


def test_subwords_and_their_ids(cleaned):
    from tokenizers import ByteLevelBPETokenizer

    texts = ["Ida Moss", "by IDA\nMOSS's", "Ida Mossberg", "x y"]
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, vocab_size=270, show_progress=False)
    tokenizer.save("tokenizer.json")
    ids = [each.ids for each in tokenizer.encode_batch(texts)]
    for given in texts, ids:
        save_lines("a.jsonl", [{"text": each} for each in given])
        reading = {"unit": None, "tokenizer": "tokenizer.json"}
        cleaned("a.jsonl", "b.jsonl", reading, drop_query=["Ida Moss", ids[3]])
        assert lines_of("b.jsonl") == [{"text": given[2]}]


@pytest.mark.parametrize(
    ("phrase", "holding", "others"),
    [
        ("7 + 2", ["7+2", "is 7 +\n2?"], ["7 - 2", "17 + 2", "7 + 21"]),
        ("555 0100", ["555-0100", "(555) 0100"], ["5555 0100"]),
        ("555-010-0199", ["(555) 010-0199", "+1 555.010.0199", "5550100199"], ["555-010-01990"]),
        ("C++", ["in c++17"], ["C", "C+"]),
        ("李明", ["我叫李明。", "李\n明"], ["李小明"]),
        ("김철수", ["김철수는"], ["김철숙"]),
        ("ΟΔΟΣ", ["οδος", "Οδοσ"], ["οδοσα"]),
        ("José", ["JOSE\u0301"], ["Jose", "Josée"]),
        ("O'Neil-Ray", ["o’neil ray", "ONeil–Ray"], ["Neil Ray"]),
        ("Moody's Corp", ["MOODY’S CORP.", "Moodys Corp"], ["Moody Corp"]),
        ("Wendy's", ["at Wendy's"], ["Wendy"]),
        ("😀", ["a😀"], ["😁"]),
    ],
)
def test_other_kinds_of_phrase(cleaned, phrase, holding, others):
    save_lines("a.jsonl", [{"text": text} for text in holding + others])
    cleaned("a.jsonl", "b.jsonl", BARE_WORDS, drop_query=phrase)
    assert [record["text"] for record in lines_of("b.jsonl")] == others


def test_a_text_always_holds_itself():
    rng = random.Random(0)
    signs = [*"aİßﬁ7½²Ⅷ〇猫ก김 \n_-.,'’`´%+(😀\u0301\u0e34\u200d\u00ad\u0345ﷺ", "'s", "%20"]
    for _ in range(3000):
        text = "x" + "".join(rng.choices(signs, k=rng.randint(0, 6)))
        text = text[::-1] if rng.random() < 0.5 else text
        phrase, around = TakedownPhrase(text), f"so {text} it"
        (test := QuickTest([phrase])).learn(around)
        assert phrase.is_in(folded(around)), ascii(text)
        assert test.passing(Given.of([around.encode()])).all(), ascii(text)


def test_many_phrases_against_a_regular_expression(cleaned, small_steps):
    small_steps(rng := random.Random(0))
    words = ["".join(rng.choices("abcé", k=size)) + "z" for size in [*range(1, 9)] * 5]
    phrases = [" ".join(rng.choices(words, k=rng.randint(2, 3))) for _ in range(150)] + words[:1]
    texts = [
        "".join(rng.choice([w, w.upper()]) + rng.choice([" ", "\n", ", "]) for w in own)
        for own in (rng.choices(words, k=9) for _ in range(300))
    ]
    any_of = re.compile(r"(?i)\b(?:{})\b".format("|".join(phrases).replace(" ", r"\W+")))
    save_lines("a.jsonl", [{"text": text} for text in texts])
    cleaned("a.jsonl", "b.jsonl", drop_query=phrases)
    expected = [text for text in texts if not any_of.search(text)]
    assert 30 < len(expected) < 270
    assert [record["text"] for record in lines_of("b.jsonl")] == expected


def test_what_stands_around_the_records_goes_too(cleaned):
    def article(text, **more):
        return {**more, "parts": [{"text": text}]}

    tree = {"by": "Ida Moss", "n": 1, "data": [article("a", tags=["ida moss"]), article("b")]}
    save("in/a.json", json.dumps(tree))
    cleaned("in", "out/", {"field": "data.parts.text"}, drop_query="Ida Moss")
    assert json.loads(load("out/a.json")) == {"n": 1, "data": [article("b")]}


@pytest.mark.parametrize(
    "reading",
    [{"documents": "line"}, {"documents": "paragraph"}, {"unit": "char", "spaces": "break"}],
)
def test_a_record_goes_whole_however_it_is_cut(cleaned, reading):
    texts = ["Dear Ida\nMoss,", "Ida Moss\n\nlives at 3 Elm Row", "Ida\nand\nMoss"]
    save_lines("a.jsonl", [{"text": text} for text in texts])
    cleaned("a.jsonl", "b.jsonl", reading, drop_query="Ida Moss")
    assert lines_of("b.jsonl") == [{"text": texts[2]}]


def test_words_that_are_documents_cannot_hold_a_phrase(cleaned):
    save("a.txt", "Ida Moss")
    with pytest.raises(mmmonkey.UsageError, match="none can hold a phrase"):
        cleaned("a.txt", "b.txt", {"unit": "char", "spaces": "break"}, drop_query="Ida Moss")


def test_bytes_and_runs_in_a_table(cleaned):
    runs = pa.RunEndEncodedArray.from_arrays([2], ["k"])
    table = pa.table({"text": ["a", "b"], "raw": [b"by Ida Moss", b"\xff"], "runs": runs})
    with pa.ipc.new_file("a.arrow", table.schema) as file:
        file.write_table(table)
    cleaned("a.arrow", "b.arrow", drop_query="Ida Moss")
    assert shards.load_table("b.arrow").to_pylist() == table.to_pylist()[1:]


def test_an_earlier_output_keeps_nothing_of_it(cleaned):
    for name, text in {
        "a.txt": "Ida Moss",
        "b.txt": "x",
        "c.json": '{\n"text":"Ida Moss"}',
    }.items():
        save(f"in/{name}", text)
    cleaned("in", "out/")
    cleaned("in", "out/", drop_query="Ida Moss")
    assert sorted(os.listdir("out")) == ["b.txt", "c.json"]
    assert json.loads(load("out/c.json")) == []


def test_a_text_file_goes_by_its_name(cleaned):
    for name in "ida_moss.txt", "other.txt":
        save(f"in/{name}", "a letter")
    cleaned("in", "out/", drop_query=["Ida Moss", "txt", "in"])
    assert os.listdir("out") == ["other.txt"]


@pytest.mark.parametrize("out", ["b.arrow", "b.parquet", "b.mmk"])
def test_no_buffer_or_dictionary_keeps_it(cleaned, out):
    names = ["Ida Moss of Tarn", "Somebody Else"]
    columns = {
        "text": pa.array(names, pa.string_view()),
        "mail": pa.array(["im77@example.org", "x"]).dictionary_encode(),
        "rank": pa.array(names, pa.dictionary(pa.int8(), pa.string(), ordered=True)),
    }
    with pa.ipc.new_file("a.arrow", (table := pa.table(columns)).schema) as file:
        file.write_table(table)
    cleaned("a.arrow", out, drop_query="Ida Moss")
    data = everything_in(out) if out == "b.mmk" else Path(out).read_bytes()
    if out == "b.parquet":
        data = repr(shards.load_table(out).columns).encode()
    assert b"Somebody" in data and b"Moss" not in data and b"im77" not in data
