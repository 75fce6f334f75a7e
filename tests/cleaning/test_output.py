"""What `clean` writes, and where it will not."""

import json
import random
import shutil
import stat
from pathlib import Path

import forge
import pytest
import zstandard
from test_rules import lines_of, sections_of

import mmmonkey

FORMATS = Path(__file__).parents[2] / "formats"
TEXTS = [
    '  “Quoted” \\ "x"\tY\x01\x7f\r\nnext\u2028line\x85 ',
    "e\u0301 😀\n\n\nÂ â\u2029",
    "x" * 300,
]
METADATA = [
    {"id": 1, "mixed": 1, "tags": ["a"], "deep": {"a": [1, 2]}, "some": "x", "gaps": None, "f": 1},
    {"id": 2, "mixed": "1", "tags": [], "deep": {"a": None}, "huge": 2**70, "f": 0.5, "odd": {}},
    {"id": None, "mixed": [{}], "tags": ["b", None], "deep": None, "gaps": 2, "s": "\ud800"},
]


def documents_of(path):
    index = mmmonkey.open(path)
    found = map(index.document, range(index.info.documents))
    return [(d.text if isinstance(d.text, str) else d.text.tolist(), d.metadata) for d in found]


@pytest.mark.parametrize("name", ["o.jsonl", "o.jsonl.gz", "o.JSONL.zst", "o.parquet", "o.mmk"])
@pytest.mark.parametrize("unit", ["char", "word", "byte", "id"])
def test_it_builds_again_into_what_was_given(index_of, monkeypatch, name, unit):
    texts = [[0, 2**63 - 1, 5], [7], list(range(300))] if unit == "id" else TEXTS
    options = {"unit": unit, "lowercase": unit == "word"}
    index = index_of(*(m | {"text": t} for t, m in zip(texts, METADATA, strict=True)), **options)
    monkeypatch.setattr("mmmonkey.index.streaming.MOST_POSITIONS", 64)
    mmmonkey.clean(index, name, threads=1)
    mmmonkey.build(name, "again.mmk", **options)
    assert documents_of("again.mmk") == list(zip(texts, METADATA, strict=True))
    mmmonkey.clean(index, "twin-" + name, threads=3, memory="600M")
    assert Path("twin-" + name).read_bytes() == Path(name).read_bytes()


def test_usual_metadata_gets_usual_columns(index_of):
    import pyarrow.parquet

    mmmonkey.clean(index_of(*(m | {"text": "a"} for m in METADATA)), "o.parquet")
    table = pyarrow.parquet.read_table("o.parquet")
    for key in "id", "tags", "deep", "some", "f":
        assert table[key].to_pylist() == [metadata.get(key) for metadata in METADATA]


@pytest.mark.parametrize("name", ["o.jsonl", "o.parquet"])
def test_metadata_with_the_name_of_the_text(index_of, name):
    records = [{"body": "a", "inner": {"content": 1}}, {"body": "b", "text": "a title"}]
    index = index_of(*records, field="body")
    assert mmmonkey.clean(index, name).field == "content"
    mmmonkey.build(name, "again.mmk", field="content")
    assert documents_of("again.mmk") == [
        ("a", {"inner": {"content": 1}}),
        ("b", {"text": "a title"}),
    ]
    assert mmmonkey.clean(index, "2" + name, out_field="body").field == "body"
    with pytest.raises(mmmonkey.UsageError, match="has the key 'text' already"):
        mmmonkey.clean(index, "3" + name, out_field="text")


def test_bytes_that_are_not_text(index_of):
    index = index_of(b"fine", b"\xff\x00", unit="byte")
    with pytest.raises(mmmonkey.UsageError, match="not UTF-8"):
        mmmonkey.clean(index, "o.jsonl", log="log.jsonl")
    assert [path.suffix for path in Path().iterdir()] == [".mmk"]
    mmmonkey.clean(index, "o.parquet")
    mmmonkey.build("o.parquet", "again.mmk")
    assert sections_of("again.mmk") == sections_of(index.contents.paths[0])


def test_a_document_too_long_to_read_back(index_of, monkeypatch):
    monkeypatch.setattr("mmmonkey.index.streaming.MOST_POSITIONS", 16)
    monkeypatch.setattr("mmmonkey.cleaning.jsonlines.RECORD_LIMIT", 100)
    monkeypatch.setattr("mmmonkey.cleaning.parquet.LONGEST", 100)
    for name in "o.jsonl", "o.parquet":
        mmmonkey.clean(index_of(*["a" * 40] * 9), name)
        with pytest.raises(mmmonkey.Error, match="100"):
            mmmonkey.clean(index_of("a" * 200), name, overwrite=True)


def everything_in(path):
    """Its bytes, and those of its frames."""
    data = Path(path).read_bytes()
    frames = [zstandard.FRAME_HEADER + rest for rest in data.split(zstandard.FRAME_HEADER)[1:]]
    return data + b"".join(
        zstandard.ZstdDecompressor().decompressobj().decompress(f) for f in frames
    )


@pytest.mark.parametrize("way", [{"drop": "source=private.jsonl"}, {"drop_query": "zebediah"}])
def test_a_takedown_leaves_no_trace_and_sorts_nothing(monkeypatch, way):
    rng = random.Random(0)
    for name in "a.txt", "z.txt":
        words = rng.choices(["The", "cat", "sat,", "on\n", "a", "mat.\n\n"], k=15_000)
        Path(name).write_text(" ".join(words))
    secret = {"text": "The ZeBeDiaH ~~#~~ cat qwertyuiop", "email": "zed@example.org"}
    Path("private.jsonl").write_text(json.dumps(secret))
    options = {"unit": "word", "lowercase": True, "punctuation": "drop", "documents": "paragraph"}
    mmmonkey.build(["a.txt", "private.jsonl", "z.txt"], "all.mmk", **options)
    mmmonkey.build(["a.txt", "z.txt"], "fresh.mmk", **options)
    monkeypatch.delattr("mmmonkey.building.runs.RunSorter")
    mmmonkey.clean(mmmonkey.open("all.mmk"), "out.mmk", **way)
    for trace in b"zebediah", b"ZeBeDiaH", b"~~#~~", b"qwertyuiop", b"email", b"zed@", b"private":
        assert trace in everything_in("all.mmk")
        assert trace not in everything_in("out.mmk")
    assert Path("out.mmk").read_bytes() == Path("fresh.mmk").read_bytes()


@pytest.mark.parametrize("order", [1, 127, 128, 300])
def test_a_takedown_among_long_repeats(index_of, order):
    base = "".join(random.Random(order).choices("abc", k=900))
    texts = [base[start:stop] for start in (0, 70, 300) for stop in (450, 700, 900)] * 3
    mmmonkey.clean(index_of(*texts, order=order), "out.mmk", drop={"document": [0, 4, 13, 26]})
    left = [text for number, text in enumerate(texts) if number not in (0, 4, 13, 26)]
    assert sections_of("out.mmk") == sections_of(index_of(*left, order=order).contents.paths[0])


def test_no_part_is_sorted_again(any_index_of, monkeypatch):
    rng = random.Random(0)
    index = any_index_of(*("".join(rng.choices("ab", k=rng.randint(1, 9))) for _ in range(200)))
    monkeypatch.delattr("mmmonkey.building.runs.RunSorter")
    monkeypatch.setattr("mmmonkey.building.budget.Budget.page_cache", lambda _: 10**8)
    assert mmmonkey.clean(index, "out.mmk", duplicates=True).removed["duplicates"].documents > 50
    mmmonkey.verify(mmmonkey.open("out.mmk"), deep=True)


def test_a_cut_keeps_the_lines_of_plain_text(monkeypatch):
    Path("a.txt").write_text("one two three\n\nfour\nfive one two three six\nseven\n")
    mmmonkey.build("a.txt", "a.mmk", unit="word", documents="paragraph")
    for size in 3, 1000:
        monkeypatch.setattr("mmmonkey.index.streaming.MOST_POSITIONS", size)
        mmmonkey.clean(mmmonkey.open("a.mmk"), f"{size}.mmk", cut_repeats=True, min_length=3)
        [hit] = mmmonkey.find(mmmonkey.open(f"{size}.mmk"), "seven").hits
        assert hit[:5] == (1, "a.txt", 5, 3, "four\nfive six\n")


def test_format_version_1(run):
    done = run("clean", FORMATS / "v1.mmk", "o.jsonl")
    assert "lacks original text" in done.stderr
    assert lines_of("o.jsonl") == lines_of(FORMATS / "v1.jsonl")
    assert "format version 1" in run("clean", FORMATS / "v1-words.mmk", "w.jsonl", status=2).stderr
    assert not Path("w.jsonl").exists()
    for name in "v1.mmk", "v1-words.mmk", "v1-graphemes.mmk":
        index = mmmonkey.open([FORMATS / name, shutil.copy(FORMATS / name, "copy-" + name)])
        assert not mmmonkey.clean(index, name, duplicates=True).original_text
        mmmonkey.build(FORMATS / name, "fresh.mmk", order=index.info.order, overwrite=True)
        assert Path(name).read_bytes() == Path("fresh.mmk").read_bytes()


def test_forged_rows_are_found_out(index_of):
    path = Path(index_of("abcabc", "xyz").contents.paths[0])
    sections, settings = forge.read(path.read_bytes())
    sections[next(key for key in sections if "suffixes" in str(key))][:] = 0
    Path("bad.mmk").write_bytes(forge.write(sections, settings))
    with pytest.raises(mmmonkey.DamagedIndexError):
        mmmonkey.clean(mmmonkey.open("bad.mmk"), "o.mmk", drop="document=0")


@pytest.mark.parametrize(
    ("out", "options", "complaint"),
    [
        ("a.mmk", {"overwrite": True}, "one of the inputs"),
        ("tests/t.jsonl", {"overwrite": True, "against": "tests"}, "one of the inputs"),
        ("o.jsonl", {"log": "tests/t.jsonl", "against": "tests"}, "one of the inputs"),
        ("corpus.jsonl", {}, "only with overwrite=True"),
        ("notes.jsonl", {"overwrite": True}, "is not a corpus in JSON Lines"),
        ("o.jsonl", {"log": "corpus.jsonl", "overwrite": True}, "is not a log of removals"),
        ("o.jsonl", {"log": "o.jsonl"}, "another name"),
        ("o.jsonl", {"log": "no/log.jsonl"}, "Cannot write no/log.jsonl"),
        ("o.txt", {}, "does not say what to write"),
        ("o.parquet.gz", {}, "does not say what to write"),
        ("o.jsonl", {"near": 80}, "above 0 and up to 1"),
        ("o.jsonl", {"near": 0}, "above 0 and up to 1"),
        ("o.jsonl", {"field": "body"}, "needs against="),
        ("o.jsonl", {"drop": "lang=fr"}, "No document has the field"),
        ("o.jsonl", {"drop_query": ""}, "at least one token"),
        ("o.jsonl", {"memory": "1M"}, "too small"),
    ],
)
def test_refusals_change_nothing(out, options, complaint):
    Path("tests").mkdir()
    for name in "corpus.jsonl", "tests/t.jsonl":
        Path(name).write_text('{"text": "a"}\n')
    Path("notes.jsonl").write_text("my notes")
    mmmonkey.build("corpus.jsonl", "a.mmk")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    with pytest.raises(mmmonkey.Error, match=complaint):
        mmmonkey.clean(mmmonkey.open("a.mmk"), out, **options)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_a_compact_index_is_refused(index_of):
    with pytest.raises(mmmonkey.CompactIndexError):
        mmmonkey.clean(index_of("a", compact=True), "o.jsonl")


def test_an_index_stays_out_of_its_own_collection():
    Path("shelf").mkdir()
    mmmonkey.build_from(["a"], "shelf/a.mmk")
    with pytest.raises(mmmonkey.UsageError, match="twice"):
        mmmonkey.clean(mmmonkey.open("shelf"), "shelf/b.mmk")


@pytest.mark.parametrize("name", ["o.jsonl.gz", "o.parquet", "o.mmk"])
def test_output_is_as_private_as_the_index(index_of, name):
    index = index_of("a", "a")
    Path(index.contents.paths[0]).chmod(0o600)
    for _ in range(2):
        mmmonkey.clean(index, name, duplicates=True, log="log.jsonl", overwrite=True)
    assert {stat.S_IMODE(Path(each).stat().st_mode) for each in (name, "log.jsonl")} == {0o600}


def test_the_command(run):
    mmmonkey.build_from([[1, 2, 3], [1, 2, 3], [4, 5], [9, 1, 2]], "a.mmk")
    options = "--cut-repeats", "--min-length", 2, "--duplicates", "--drop-query", "4 5", "--json"
    rows = run("clean", "a.mmk", "o.jsonl", *options).stdout.splitlines()
    assert [list(json.loads(row).values()) for row in rows] == [
        ["drop-query", 1, 0, 2, 2 / 11],
        ["duplicates", 1, 0, 3, 3 / 11],
        ["cut-repeats", 0, 1, 2, 2 / 11],
        ["kept", 2, 1, 4, 4 / 11],
    ]
    assert lines_of("o.jsonl") == [{"text": [1, 2, 3]}, {"text": [9]}]
