"""A text is found wherever it stands, once, and never through an unknown token."""

import json
import random
import string
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import regex
from hub import BERT, GPT2, T5, XLMR, description_of, from_hub, need_offsets, ready, save_words

import mmmonkey
from mmmonkey.text.units.subword_table import SubwordTable

WORDS = ["heron", "sluice", "Marigold", "barge", "quay", "lantern", "1887", "the", "it's", "café"]
GAPS = [" ", " ", " ", " ", ", ", ". ", '." ', ' "', '?", "', " (", "). ", "\n", "\n\n", "--", "/"]
IDEOGRAPHS = "山水大人小河天下中国生活"


def documents(rng, ideographs):
    def word():
        if ideographs and rng.random() < 0.2:
            return "".join(rng.choices(IDEOGRAPHS, k=rng.randint(1, 9)))
        return rng.choice(WORDS)

    return [
        "".join(word() + rng.choice(GAPS) for _ in range(rng.randint(1, 60))) + word()
        for _ in range(12)
    ]


def items(rng, corpus, piece):
    """Runs of pieces of the documents, of any length."""
    for document in rng.choices(corpus, k=150):
        spans = [found.span() for found in regex.finditer(piece, document)]
        first = rng.randrange(len(spans))
        last = min(first + rng.choice([0, 1, 2, 5, 20, 200]), len(spans) - 1)
        yield document[spans[first][0] : spans[last][1]]


@pytest.fixture(scope="module")
def hub():
    return lambda name: ready(from_hub(name))


def assert_whole(index, cut):
    for item, row in zip(cut, mmmonkey.overlap(index, cut), strict=True):
        assert (row.share, row.longest, len(row.spans)) == (1, row.tokens, 1), item
        assert row.spans[0].count == index.count(item) > 0, item
        assert row.spans[0].sources == mmmonkey.find(index, item, 3).hits, item
        assert index.matches(item).lengths.tolist() == list(range(1, row.tokens + 1)), item


@pytest.mark.parametrize("unit", ["char", "grapheme", "word", "whitespace", "byte"])
def test_any_item_cut_from_a_corpus_is_whole(any_form_of, unit):
    rng = random.Random(unit)
    corpus = documents(rng, ideographs=True)
    piece = r"\S+" if unit == "whitespace" else r"\p{Han}|[\w'--\p{Han}]+|\S"
    assert_whole(any_form_of(*corpus, unit=unit), list(items(rng, corpus, f"(?V1){piece}")))


@pytest.mark.parametrize("letters", ["aab  B'.", "aab B.\n\u00adé山\u0301"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"unit": "grapheme", "spaces": "collapse"},
        {"unit": "word", "lowercase": True, "punctuation": "drop"},
        {"unit": "word"},
        {"tokenizer": GPT2},
        {"tokenizer": T5},
    ],
)
def test_a_batch_of_texts_counts_as_each_does(index_of, options, letters):
    if "tokenizer" in options:
        description_of(options["tokenizer"])
    rng = random.Random(0)
    index = index_of("".join(rng.choices(letters, k=5000)), **options)
    queries = ["".join(rng.choices(letters + "z", k=rng.randrange(6))) for _ in range(300)]
    counts = list(map(index.count, queries))
    assert index.count_many(queries).tolist() == counts
    assert len(set(counts)) > 10
    assert index.count_many([" "] * 100).tolist() == [index.count(" ")] * 100
    with pytest.raises(mmmonkey.WrongTypeError):
        index.count_many([*queries, None])


def test_any_run_of_ids_is_whole(any_index_of):
    rng = random.Random(0)
    corpus = [rng.choices(range(9), k=rng.randint(1, 40)) for _ in range(9)]
    cut = [ids[start:][: rng.randint(1, 20)] for ids in corpus for start in range(len(ids))]
    assert {row.share for row in mmmonkey.overlap(any_index_of(*corpus), cut)} == {1}


@pytest.mark.one_in(2)
@pytest.mark.parametrize("name", [GPT2, T5, BERT, XLMR])
def test_any_item_cut_from_a_tokenized_corpus_is_whole(hub, room, name):
    hub(name)
    rng = random.Random(name)
    corpus = documents(rng, ideographs=name != T5)
    if name == BERT:
        corpus = [regex.sub("[河活]", "山", document) for document in corpus]
    mmmonkey.build_from(corpus[:6], "1.mmk", tokenizer=name)
    room(2000)
    assert mmmonkey.build_from(corpus[6:], "2.mmk", tokenizer=name).parts > 1
    index = mmmonkey.open(["1.mmk", "2.mmk"])
    cut = list(items(rng, corpus, r"(?V1)\p{Han}|[\w--\p{Han}]+|\S"))
    assert_whole(index, cut)

    assert index.count_many(cut).tolist() == list(map(index.count, cut))
    for query in "heron", "sluice", "Marigold", "the barge", "quay.", '"lantern', "1887)":
        pattern = regex.escape(query, literal_spaces=True)
        if name != GPT2:  # the others do not tell one kind of white space from another
            pattern = pattern.replace(" ", r"\s+")
        if name == BERT:  # nor does this one keep the spaces beside punctuation
            pattern = pattern.replace('"', r'"\s*')
        each = [len(regex.findall(pattern, document)) for document in corpus]
        assert index.count(query) == sum(each), query
        holding = [number for number, count in enumerate(each) if count]
        assert mmmonkey.find_documents(index, [query]).tolist() == holding
        for sort in "position", "right", "random":
            total, hits = mmmonkey.find(index, query, None, sort=sort)
            assert total == len({(hit.document, hit.start) for hit in hits}) == sum(each)
            assert Counter(hit.document for hit in hits) == +Counter(dict(enumerate(each)))


@pytest.mark.parametrize("name", [T5, BERT])
def test_a_text_is_spelled_as_its_tokens_are(hub, name):
    tokenizer, rng = hub(name), random.Random(0)
    subwords = SubwordTable(description_of(name))
    for _ in range(400):
        text = "".join(rng.choices(string.printable[:95], k=6))
        ids = tokenizer.encode(text, add_special_tokens=False).ids
        if tokenizer.token_to_id("<unk>" if name == T5 else "[UNK]") not in ids:
            spelled = subwords.texts.spell(np.array(ids, np.int64))
            assert subwords.of_text(text) == subwords.without_lead(spelled)


def test_every_verb_finds_a_word_after_a_space(hub, index_of, run):
    spaced = hub(GPT2).encode(" heron").ids
    index = index_of("heron waits", "A heron flies", 'A "heron flies"', "herons", tokenizer=GPT2)
    assert index.count_many(["heron flies", " heron", spaced, "eron flies"]).tolist() == [
        2,
        1,
        1,
        0,
    ]
    following = index.next("heron")
    assert (following.tokens[0], following.counts[0]) == (" flies", 2)
    assert mmmonkey.find_documents(index, none_of=["flies"]).tolist() == [0, 3]
    assert mmmonkey.sample(index, 2, 1, prompt="flies", temperature=0) == 'flies"'
    assert mmmonkey.KneserNey(index, 2).context_length("waits") == 1
    counted = run("count", index.reader.paths[0], "flies", "--json").stdout
    assert json.loads(counted) == {"query": "flies", "count": 2}


def test_a_copy_is_measured_from_an_item_s_first_word(hub, index_of):
    copied = "Herons wade where the old sluice leaks into the meadow"
    index = index_of(f"They say: {copied}, at dawn.", tokenizer=GPT2)
    length = len(hub(GPT2).encode(copied).ids)
    [row] = mmmonkey.overlap(index, [f"{copied} and eat eels"], length)
    assert [(span.start, span.end, span.text) for span in row.spans] == [(0, length, copied)]
    assert next(mmmonkey.overlap(index, ["Herons wade\n"])).share == 1


def test_a_mark_of_a_word_s_start_is_not_counted_again(hub, index_of):
    hub(T5)
    index = index_of('She said "Goodbye" (Goodbye) and Goodbye.', "Goodbye (now)", tokenizer=T5)
    assert index.count_many(["Goodbye", " Goodbye", "(", "\u200b", ""]).tolist() == [
        *(4, 2, 2, 0),
        index.info.tokens,
    ]
    assert mmmonkey.find(index, "\u200b").total == 0


def test_a_word_does_not_match_the_inside_of_another(hub, index_of):
    *_, last = hub(BERT).encode("sluicing", add_special_tokens=False).ids
    assert hub(BERT).id_to_token(last).startswith("##")
    assert index_of("herons s", tokenizer=BERT).count("s") == 1


@pytest.mark.parametrize("unit", ["char", "word"])
def test_text_with_no_token_is_nowhere(index_of, unit):
    index = index_of("a b", unit=unit)
    assert index.count("\u00ad") == 0
    assert index.count_many(["a", "\u200b", ""]).tolist() == [1, 0, index.info.tokens]
    assert len(index.next("\u200b").counts) == 0


def test_the_unknown_token_matches_nothing(hub, run):
    unknown = hub(BERT).token_to_id("[UNK]")
    Path("a.txt").write_text("the 🐢 sat ሰላም ዓለም", "utf-8")
    assert "60.0% unknown" in run("build", "a.txt", "a.mmk", "--tokenizer", BERT).stderr
    index = mmmonkey.open("a.mmk")
    assert index.count_many(["🦉", "the 🦉", " 🦉", "sat", [unknown]]).tolist() == [0, 0, 0, 1, 3]
    assert [row.covered for row in mmmonkey.overlap(index, ["🦉 🦉", "the 🦉 sat"], 1)] == [0, 2]
    assert "lacks characters of 1 item" in run("overlap", "a.mmk", "a.txt").stderr
    assert mmmonkey.KneserNey(index, 2).score(["the 🦉"]).unknown == 1


def test_a_vocabulary_that_does_not_spell_spaces_is_searched_by_its_ids(index_of):
    save_words("?", "a", "b", "ab")
    assert mmmonkey.build_from(["ab ab a b c"], "a.mmk", tokenizer=".").unknown == 1
    assert mmmonkey.open("a.mmk").count_many(["a b", "ab", "d"]).tolist() == [1, 2, 0]


@pytest.mark.parametrize(("name", "text"), [(GPT2, "鷺 鷗 鸛 鶴"), (T5, "Herons s gulls")])
def test_different_tokens_look_different(hub, index_of, name, text):
    different = len(set(hub(name).encode(text, add_special_tokens=False).ids))
    index = index_of(text, tokenizer=name)
    assert len(set(index.next("").tokens)) == different
    assert len({gram.text for gram in mmmonkey.ngrams(index, 1, None)}) == different


def test_a_long_text_is_asked_for_in_pieces(hub, index_of, monkeypatch):
    text = " ".join(documents(random.Random(1), ideographs=False))
    monkeypatch.setattr("mmmonkey.text.units.tokenizer_splitter.PIECE", 300)
    monkeypatch.setattr("mmmonkey.text.units.tokenizer_codec.PIECE", 300)
    monkeypatch.setattr("mmmonkey.index.queries.matching_statistics.STEP", 7)
    index, encoding = index_of(text, tokenizer=GPT2), hub(GPT2).encode(text)
    [row] = mmmonkey.overlap(index, [text])
    assert [(span.end, span.text) for span in row.spans] == [(len(encoding.ids), text)]
    tokens = mmmonkey.KneserNey(index, 2).score_tokens(text).tokens[:-1]
    assert "".join(tokens) == text
    need_offsets()
    assert tokens == [text[start:end] for start, end in encoding.offsets]


def test_short_items_match_whole_and_are_counted_apart(index_of):
    long = "Who rowed the seven crates of pears across the river on the night of the flood?"
    index = index_of(f"Why is the quay wet? Tide. {long}", unit="word")
    rows = list(mmmonkey.overlap(index, ["Why is the quay wet?", "Why is the quay dry?", long]))
    assert [(row.share, row.short) for row in rows] == [(1, True), (0, True), (1, False)]
    summary = mmmonkey.overlap_summary(rows)
    assert (summary.whole, summary.short, summary.short_touched) == (2, 2, 1)


def test_each_field_is_matched_by_itself(index_of, run):
    question = "Who rowed the seven crates of pears across the river on the night of the flood?"
    index = index_of(question, "It was Ines.", unit="word")
    records = [{"q": question, "a": "Ines."}, {"q": question.replace("the", "a"), "a": "Ines."}]
    Path("t.jsonl").write_text("\n".join(map(json.dumps, records)))
    rows = list(mmmonkey.overlap(index, mmmonkey.read_items(index, "t.jsonl", field=["q", "a"])))
    assert [[(span.start, span.end) for span in row.spans] for row in rows] == [
        [(0, 17), (17, 19)],
        [(17, 19)],
    ]
    assert [row.short for row in rows] == [False, True]
    fields = "--field", "q", "--field", "a"
    run("overlap", index.reader.paths[0], "t.jsonl", *fields, "--html", "r.html")
    assert Path("r.html").read_text("utf-8").count("<mark>Ines.</mark></a>") == 2
