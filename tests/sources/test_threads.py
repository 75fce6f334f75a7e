"""What is read without the GIL is what Python's own strings and `json` give."""

import gzip
import json
import random
import unicodedata
from itertools import product
from pathlib import Path

import pytest
from hub import GPT2, description_of
from saving import tidied

import mmmonkey
from mmmonkey.sources._json_line_scanner import split_records
from mmmonkey.text._characters import count_line_feeds, is_utf8
from mmmonkey.text.batch import Given
from mmmonkey.text.rules import Rules
from mmmonkey.text.tidy_table import tidy_all

USUAL = [*"aeA  \t\n\n`", "\r\n"]
AWKWARD = [
    *"\r\0\x1c\x85\xa0\xad\u2000\u3000\u200b\ufeff’“éÉΣςİȺÅ\u0301\u0316\u094d\u05b0가\u11a8😀𐐀"
]
RULES = [
    Rules(),
    Rules(edition=1, lowercase=True),
    Rules(spaces="break"),
    Rules(verbatim=True, lowercase=True, spaces="break"),
    Rules("word", lowercase=True, punctuation="drop"),
    Rules("tokenizer", verbatim=True, lowercase=True),
]
VALUES = ["1", "0", "-0", "01", "1.50", "1e3", "NaN", "null", "true", "fals", "9" * 30, "1 2", ""]
VALUES += ['"a b"', '"é"', r'"\u00e9\/"', '"\x7f"', r'"\x"', "[]", "[1, [ {} ]]", "[1,]"]
VALUES += ["0.1", "-0.5", "0.30000000000000004", "1e-07", "1e-7", "-7", "1e999", "-inf", "1.", "-"]
VALUES += ['"😀"', r'"\ud83d\u0041\u0022\u000A"', '"\t"', r'"\"\\\b"', r'"\u12"']
VALUES += ['{"text": 1}', '{"a": 1, "a": 2}', "[" * 40 + "]" * 40]
TEXTS = ['"a"', '"a"', '"é 😀"', r'"\"\\\/\b\f\n\r\t."', r'"\uD83D\ude00\u0416"', '""', "null"]
TEXTS += [r'"\ud83d"', r'"\ude00"', r'"\ud83d\u0041"', r'"\u12"', '"\t"', '"a', r'"\q"']


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("are_documents", [False, True])
def test_the_table_tidies_as_the_rules_do(rules, are_documents):
    rng, handed_back = random.Random(0), []
    texts = ["".join(rng.choices(USUAL * 3 + AWKWARD, k=rng.randrange(9))) for _ in range(4000)]
    plain = [*USUAL, "Long words", "go on\n\tand on"]
    weights = [3] * len(USUAL) + [60, 60] + [0.03] * len(AWKWARD)
    texts += ["".join(rng.choices(plain + AWKWARD, weights, k=40)) for _ in range(500)]
    given = Given.of([text.encode() for text in texts])

    def by_rules(text, number):
        handed_back.append(number)
        text = rules.apply(text)
        return (text.rstrip() if are_documents and not rules.verbatim else text).encode()

    expected = [by_rules(text, 0) for text in texts]
    for _ in range(2):  # the first time, it learns
        handed_back.clear()
        assert tidy_all(given, rules, by_rules, are_documents=are_documents).texts() == expected
    assert len(handed_back) < len(texts) / 2


def test_marks_that_are_out_of_order_are_sorted():
    text = "a\u0316\u200b\u05b0 " * 2000
    Path("a.txt").write_text(text, "utf-8")
    for _ in range(2):
        mmmonkey.build("a.txt", "a.mmk")
        expected = unicodedata.normalize("NFC", text.replace("\u200b", "")).rstrip()
        assert tidied(mmmonkey.open("a.mmk"))[0].text == expected


@pytest.mark.parametrize("letter", "aЖĊ😀")
def test_line_feeds_are_counted(letter):
    text = letter + "\n" * 1000 + letter
    assert count_line_feeds(text) == count_line_feeds(text.encode()) == 1000


def test_utf8_is_checked_as_python_checks_it():
    edges = bytes.fromhex("00 7f 80 8f 90 9f a0 bf c1 c2 df e0 e1 ed ef f0 f1 f4 f5")
    for number, some in enumerate(product(edges, repeat=4)):
        text = b"a" * (number % 37) + bytes(some) + b"b" * (number % 3 * 11)
        assert is_utf8(text) == (text.decode(errors="ignore").encode() == text), text


@pytest.mark.parametrize("threads", [1, 3])
def test_a_bad_byte_among_records_is_named_by_its_place(monkeypatch, threads):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 200)
    before = '{"text": "é"}\n'.encode() * 99 + b'{"text": "a'
    Path("a.jsonl").write_bytes(before + b'\xff"}\n' + b'{"text": "b"}\n' * 50)
    with pytest.raises(mmmonkey.InputError, match=f"line 100, byte {len(before) + 1:,};"):
        mmmonkey.build("a.jsonl", "a.mmk", threads=threads)
    mmmonkey.build("a.jsonl", "a.mmk", threads=threads, errors="replace")
    assert mmmonkey.open("a.mmk").document(99).text == "a\ufffd"


@pytest.mark.parametrize("options", [{"unit": "whitespace"}, {}, {"punctuation": "drop"}])
def test_words_of_long_ascii_are_cut_as_a_query_is(options):
    """A query is cut a token at a time, and a corpus many bytes at once."""
    rng, pieces = random.Random(0), [*"ab1_ \n.,(", "word", "x" * 70, " " * 70]
    odd = ["'", "é", "\u0301", "李", "’"]
    texts = [
        "w" + "".join(rng.choices(pieces + odd, [30] * 10 + [1] * 7, k=rng.randrange(300)))
        for _ in range(200)
    ]
    mmmonkey.build_from(texts, "a.mmk", **{"unit": "word"} | options)
    found = list(mmmonkey.overlap(index := mmmonkey.open("a.mmk"), texts))
    assert all(each.share == 1 for each in found) and index.count_many(texts).all()
    assert sum(each.tokens for each in found) == index.info.tokens


def test_a_record_is_split_as_json_reads_it_or_not_at_all():
    rng, split = random.Random(0), 0
    for _ in range(15_000):
        keys = rng.choices(["a", "b", "b", "c", "text", r"te\u0078t"], k=rng.randrange(3))
        pairs = [f'"{key}":{rng.choice(VALUES)}' for key in keys]
        pairs.insert(rng.randint(0, len(pairs)), f'"text" : {rng.choice(TEXTS)}')
        line = "{" + " , ".join(pairs) + rng.choice(["}"] * 8 + [" } \r", ",}", "}}", ""])
        if found := split_records(f"\n{line}".encode(), b"text"):
            data, _, places, [rest], unchecked = found
            text = data.tobytes().removesuffix(b"\n")
            try:
                record = json.loads(line)
            except ValueError:
                assert unchecked
                with pytest.raises(json.JSONDecodeError):
                    json.loads(rest)
                continue
            split += 1
            position = list(record).index("text")
            assert text.decode(errors="surrogatepass") == record.pop("text")
            assert places[:4, 0].tolist() == [1, position, 1, 1 + len(line.encode())]
            string = f"\n{line}".encode()[slice(*places[4:, 0])]
            assert json.loads(string) == text.decode(errors="surrogatepass")
            given = (
                json.dumps(json.loads(rest), separators=(",", ":")) if unchecked else rest.decode()
            )
            assert (given or "{}") == json.dumps(record, separators=(",", ":"))
    assert split > 2000


def test_long_texts_are_unescaped_as_json_does_it():
    rng, pieces = random.Random(0), [*'a"\\\n\té😀\0/', "b" * 9, "c" * 70]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(150))) for _ in range(2000)]
    lines = [json.dumps({"text": t, "n": "\\"}, ensure_ascii=rng.random() < 0.5) for t in texts]
    data, *_ = split_records("\n".join(lines).encode(), b"text")
    assert data.tobytes().decode() == "".join(text + "\n" for text in texts)
    for bad in "\t", "\\q":
        assert not split_records(f'{{"text": "{"a" * 99}{bad}{"a" * 200}"}}'.encode(), b"text")


def test_records_keep_their_lines_and_metadata_on_threads(monkeypatch):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 200)
    rests = [[{}, {"n": n}, {"é": n / 7}][n % 3] for n in range(300)]
    lines = [json.dumps({"text": f"É{n} \r\nx ", **rest}) for n, rest in enumerate(rests)]
    lines[100] = lines[100].replace("{", r'{"te\u0078t": "lost", ')
    lines[200] = lines[200].replace('"text"', r'"text": "lost", "te\u0078t"')
    Path("a.jsonl").write_text("\n\n".join(lines))
    mmmonkey.build("a.jsonl", "a.mmk", threads=3, lowercase=True)
    index = mmmonkey.open("a.mmk")
    for n, rest in enumerate(rests):
        assert index.document(n).text == f"É{n} \r\nx "
        assert index.count(f"é{n}\nx") == 1
        assert index.origin(n) == ("a.jsonl", 2 * n + 1, rest)


def test_the_first_fault_is_told_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 1000)
    good = b'{"text": "a"}\n'
    Path("a.jsonl").write_bytes(good * 9000 + b'{"text": "a", "n": 01}\n' + good * 100 + b"\xff")
    for threads in 1, 4:
        with pytest.raises(mmmonkey.InputError, match="line 9,001, is not a JSON object"):
            mmmonkey.build("a.jsonl", "a.mmk", threads=threads)


FILE_PIECES = ["a", "Bé", "e\u0301", " ", "\t", "\n", "\n\n", "\r", "\r\n", "\ufeff", "\u00ad", "Σ"]


@pytest.mark.one_in(3)
@pytest.mark.parametrize("documents", ["file", "paragraph", "line"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"verbatim": True},
        {"unit": "byte"},
        {"unit": "word", "lowercase": True},
        {"tokenizer": GPT2},
        {"spaces": "break"},
    ],
)
def test_small_files_together_give_the_index_of_each_alone(monkeypatch, options, documents):
    if "tokenizer" in options:
        description_of(GPT2)
    rng = random.Random(0)
    Path("many").mkdir()
    for number in range(300):
        text = "".join(rng.choices(FILE_PIECES, k=rng.randrange(12))).encode()
        odd = {1: gzip.compress(text), 2: b"\xff" + text, 3: text * 500}
        Path(f"many/{number}.txt").write_bytes(odd.get(number % 40, text))
    options = options | {"documents": documents}
    if options.get("unit") != "byte":
        options["errors"] = "replace"
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 1000)
    together = mmmonkey.build("many", "together.mmk", **options)
    monkeypatch.setattr("mmmonkey.sources.small_files.FILES_PER_BATCH", 10**9)
    alone = mmmonkey.build("many", "alone.mmk", **options)
    assert together._replace(seconds=0) == alone._replace(seconds=0)
    assert Path("together.mmk").read_bytes() == Path("alone.mmk").read_bytes()
