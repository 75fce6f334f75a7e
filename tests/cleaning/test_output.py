"""What `clean` writes, and where it will not."""

import json
import os
import random
import shutil
import stat
from pathlib import Path

import forge
import pytest
import zstandard
from shards import lines_of, load, save, save_lines
from test_rules import sections_of

import mmmonkey
from mmmonkey.storage.atomic_replace import _tag
from mmmonkey.support.zstd_frames import compress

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
    monkeypatch.setattr("mmmonkey.index.records.document_window.MOST_POSITIONS", 64)
    mmmonkey.clean(index, name, threads=1)
    mmmonkey.build(name, "again.mmk", **options)
    if name != "o.parquet":  # where a key that is absent and a null are one
        assert documents_of("again.mmk") == list(zip(texts, METADATA, strict=True))
    assert [text for text, _ in documents_of("again.mmk")] == texts
    mmmonkey.clean(index, "twin-" + name, threads=3, memory="600M")
    assert Path("twin-" + name).read_bytes() == Path(name).read_bytes()


def test_usual_metadata_gets_usual_columns(index_of):
    import pyarrow.parquet

    mmmonkey.clean(index_of(*(m | {"text": "a"} for m in METADATA)), "o.parquet")
    table = pyarrow.parquet.read_table("o.parquet")
    for key in "id", "tags", "deep", "some", "f":
        assert table[key].to_pylist() == [metadata.get(key) for metadata in METADATA]


@pytest.mark.parametrize("name", ["o.jsonl", "o.parquet"])
def test_the_text_may_get_a_new_name(index_of, name):
    records = [{"body": "a", "inner": {"content": 1}}, {"body": "b", "text": "a title"}]
    index = index_of(*records, field="body")
    assert mmmonkey.clean(index, name).field == "body"
    assert mmmonkey.clean(index, "2" + name, out_field="content").field == "content"
    mmmonkey.clean("2" + name, "3" + name, field="content", out_field="last")
    mmmonkey.build("3" + name, "again.mmk", field="last")
    assert documents_of("again.mmk") == [
        ("a", {"inner": {"content": 1}}),
        ("b", {"text": "a title"}),
    ]
    with pytest.raises(mmmonkey.UsageError, match="has the key 'text' already"):
        mmmonkey.clean(index, "4" + name, out_field="text")
    with pytest.raises(mmmonkey.UsageError, match="at its top level"):
        mmmonkey.clean(index_of({"a": {"b": "x"}}, field="a.b"), "5" + name, out_field="text")
    mmmonkey.clean(index_of("a"), "loose.jsonl", out_field="body")
    assert lines_of("loose.jsonl") == [{"body": "a"}]


def test_bytes_that_are_not_text(index_of):
    index = index_of(b"fine", b"\xff\x00", unit="byte")
    with pytest.raises(mmmonkey.UsageError, match="not UTF-8"):
        mmmonkey.clean(index, "o.jsonl", log="log.jsonl")
    assert [path.suffix for path in Path().iterdir()] == [".mmk"]
    mmmonkey.clean(index, "o.parquet")
    mmmonkey.build("o.parquet", "again.mmk")
    assert sections_of("again.mmk") == sections_of(index.reader.paths[0])


def test_a_document_too_long_to_read_back(index_of, monkeypatch):
    monkeypatch.setattr("mmmonkey.cleaning.writers.json_lines_writer.RECORD_LIMIT", 100)
    mmmonkey.clean(index_of(*["é" * 100] * 9), "o.jsonl")
    with pytest.raises(mmmonkey.UsageError, match="100 characters"):
        mmmonkey.clean(index_of("a" * 101), "p.jsonl")


def test_a_document_too_long_to_hold(cleaned, monkeypatch):
    monkeypatch.setattr("mmmonkey.cleaning.record_source.Workspace.longest", 1000)
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 256)
    save("a.txt", "a line\n" * 1000)
    assert cleaned("a.txt", "o.jsonl", {"documents": "line"}).documents == 1000
    with pytest.raises(mmmonkey.BudgetError, match="over 1,000 characters"):
        cleaned("a.txt", "o.jsonl")


def test_files_are_not_sorted_where_that_would_not_help(monkeypatch):
    monkeypatch.delattr("mmmonkey.building.pipeline.write_parts")
    save_lines("in/a.jsonl", [{"text": "a b c d e f"}, {"text": "a b c d e f g"}, {"text": "x"}])
    options = {"duplicates": True, "near": 0.6, "drop_query": "x", "drop": "document=9"}
    assert mmmonkey.clean("in", "out/", **options).documents == 1
    assert sorted(os.listdir()) == ["in", "out"]


@pytest.mark.parametrize("options", [["--duplicates"], ["--near", 1], ["--cut-repeats"]])
def test_standard_input(run, options):
    line = json.dumps({"text": " ".join(map(str, range(50)))}) + "\n"
    run("clean", "-", "o.jsonl", "--format", "jsonl", *options, input=line * 2)
    assert load("o.jsonl").decode() == line


def test_a_folder_appears_whole_or_not_at_all():
    save_lines("in/a.jsonl", [{"text": "a"}])
    save("in/b.jsonl", '{"text": "b"}\n{"text": ')
    with pytest.raises(mmmonkey.InputError, match=r"b.jsonl, line 2"):
        mmmonkey.clean("in", "out/", log="log.jsonl")
    assert os.listdir() == ["in"]


def test_a_folder_that_exists_keeps_its_other_files(cleaned):
    save_lines("in/a.jsonl", [{"text": "a"}] * 2)
    save_lines("in/b/c.jsonl", [{"text": "a"}])
    save("out/b/notes.txt", "mine")
    mmmonkey.clean("in", "out")
    with pytest.raises(mmmonkey.UsageError, match="only with overwrite=True"):
        mmmonkey.clean("in", "out/", duplicates=True)
    cleaned("in", "out/", duplicates=True)
    contents = {str(path): load(path).count(b"a") for path in Path("out").rglob("*.*")}
    assert contents == {"out/a.jsonl": 1, "out/b/c.jsonl": 0, "out/b/notes.txt": 0}


def test_two_files_of_one_name(index_of):
    for folder in "xy":
        save(f"{folder}/a.txt", folder)
        mmmonkey.build(f"{folder}/a.txt", f"{folder}.mmk")
    with pytest.raises(mmmonkey.UsageError, match=r"two files named a.txt"):
        mmmonkey.clean(["x.mmk", "y.mmk"], "out/")
    with pytest.raises(mmmonkey.UsageError, match="did not come from a file"):
        mmmonkey.clean(index_of({"text": "a"}), "out/")


def test_a_forged_source_stays_inside_the_folder():
    save("a.txt", "a")
    mmmonkey.build("a.txt", "a.mmk")
    sections, settings = forge.read(Path("a.mmk").read_bytes())
    for name in b"x/../../b.txt", os.fsencode(Path("b.txt").absolute()).replace(b"/", b"//", 1):
        sections[0, "sources"] = compress(b"0 %b\n" % name)
        Path("bad.mmk").write_bytes(forge.write(sections, settings))
        with pytest.raises(mmmonkey.UsageError, match="did not come from a file"):
            mmmonkey.clean("bad.mmk", "out/")


def test_what_a_killed_run_left_goes_with_the_next():
    save("a.txt", "a")
    draft = Path(f".mmmonkey-{_tag('o.jsonl')}-0-0.tmp")
    draft.touch()
    save(draft.with_suffix(".work") / "private.txt", "a")
    mmmonkey.clean("a.txt", "o.jsonl")
    assert sorted(os.listdir()) == ["a.txt", "o.jsonl"]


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
    monkeypatch.delattr("mmmonkey.building.run_maker.RunSorter")
    mmmonkey.clean(mmmonkey.open("all.mmk"), "out.mmk", **way)
    for trace in b"zebediah", b"ZeBeDiaH", b"~~#~~", b"qwertyuiop", b"email", b"zed@", b"private":
        assert trace in everything_in("all.mmk")
        assert trace not in everything_in("out.mmk")
    assert forge.without_lineage("out.mmk") == forge.without_lineage("fresh.mmk")


@pytest.mark.parametrize("order", [1, 127, 128, 300])
def test_a_takedown_among_long_repeats(index_of, order):
    base = "".join(random.Random(order).choices("abc", k=900))
    texts = [base[start:stop] for start in (0, 70, 300) for stop in (450, 700, 900)] * 3
    mmmonkey.clean(index_of(*texts, order=order), "out.mmk", drop={"document": [0, 4, 13, 26]})
    left = [text for number, text in enumerate(texts) if number not in (0, 4, 13, 26)]
    assert sections_of("out.mmk") == sections_of(index_of(*left, order=order).reader.paths[0])


def test_no_part_is_sorted_again(any_index_of, monkeypatch):
    rng = random.Random(0)
    index = any_index_of(*("".join(rng.choices("ab", k=rng.randint(1, 9))) for _ in range(200)))
    monkeypatch.delattr("mmmonkey.building.run_maker.RunSorter")
    monkeypatch.setattr("mmmonkey.building.budget.Budget.page_cache", lambda _: 10**8)
    assert mmmonkey.clean(index, "out.mmk", duplicates=True).removed["duplicates"].documents > 50
    mmmonkey.verify(mmmonkey.open("out.mmk"), deep=True)


def test_a_cut_keeps_the_lines_of_plain_text(cleaned):
    Path("a.txt").write_text("one two three\n\nfour\nfive one two three six\nseven\n")
    options = {"cut_repeats": True, "cut_length": 3, "cut_at": "token"}
    cleaned("a.txt", "b.mmk", {"documents": "paragraph"}, **options)
    [hit] = mmmonkey.find(mmmonkey.open("b.mmk"), "seven").hits
    assert hit[:5] == (1, "a.txt", 5, 3, "four\nfive six\n")


@pytest.mark.parametrize("name", ["v1.mmk", "v2.mmk"])
@pytest.mark.parametrize("out", ["o.jsonl", "o.parquet", "o/"])
def test_an_older_index_of_records_says_that_it_cannot_give_them_back(run, name, out):
    assert "mmmonkey build" in run("clean", FORMATS / name, out, status=2).stderr
    mmmonkey.build_from([{"text": "A"}], "merged.mmk")
    mmmonkey.build(["merged.mmk", FORMATS / name], "merged.mmk")
    mmmonkey.clean("merged.mmk", "cleaned.mmk", drop_query="cab")
    assert mmmonkey.open("cleaned.mmk").count("A") == 6
    with pytest.raises(mmmonkey.UsageError, match="older index"):
        mmmonkey.clean("cleaned.mmk", "o.jsonl")
    assert sorted(os.listdir()) == ["cleaned.mmk", "merged.mmk"]


def test_an_older_index_of_text_files_gives_its_documents(run):
    run("clean", FORMATS / "v2-words.mmk", "o.jsonl")
    assert lines_of("o.jsonl") == [{"text": (FORMATS / "v1-words.txt").read_bytes().decode()}]
    assert "lacks original text" in run("clean", FORMATS / "v1-graphemes.mmk", "g.jsonl").stderr
    assert "format version 1" in run("clean", FORMATS / "v1-words.mmk", "w.jsonl", status=2).stderr
    assert "older index" in run("clean", FORMATS / "v2-words.mmk", "w/", status=2).stderr
    assert sorted(os.listdir()) == ["g.jsonl", "o.jsonl"]


@pytest.mark.parametrize("name", ["v1.mmk", "v1-words.mmk", "v1-graphemes.mmk", "v2-words.mmk"])
@pytest.mark.parametrize("rule", [{"duplicates": True}, {"cut_repeats": True, "cut_length": 2}])
def test_an_older_index_is_cleaned_into_an_index(name, rule):
    index = mmmonkey.open([FORMATS / name, shutil.copy(FORMATS / name, "copy.mmk")])
    assert mmmonkey.clean(index, name, **rule).original_text == name.startswith("v2")
    mmmonkey.build(FORMATS / name, "fresh.mmk", order=index.info.order)
    assert documents_of(name) == documents_of("fresh.mmk")
    assert "cut_repeats" in rule or Path(name).read_bytes() == Path("fresh.mmk").read_bytes()


def test_forged_rows_are_found_out(index_of):
    path = Path(index_of("abcabc", "xyz").reader.paths[0])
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
        ("o.csv", {}, "only be written from files of its own format"),
        ("corpus.jsonl/", {}, "is not a folder"),
        ("o.jsonl", {"cut_repeats": True, "min_length": 5}, "to cut is cut_length="),
        ("o.jsonl", {"cut_at": "line"}, "needs cut_repeats=True"),
        ("o.jsonl", {"cut_repeats": True, "cut_at": "word"}, "one of line, paragraph, token"),
        ("o.jsonl", {"seen": "a.mmk"}, "needs duplicates=True"),
        ("o.jsonl", {"unit": "word"}, "keeps its own rules"),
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


@pytest.mark.parametrize(
    ("corpus", "out", "complaint"),
    [
        ("in", "in/", "twice"),
        ("in", "in/clean/", "twice"),
        ("in", "in/a.jsonl", "one of the inputs"),
        ("in/a.jsonl", "in/", "one of the inputs"),
    ],
)
def test_files_are_never_cleaned_in_their_own_place(corpus, out, complaint):
    save_lines("in/a.jsonl", [{"text": "a"}] * 2)
    with pytest.raises(mmmonkey.Error, match=complaint):
        mmmonkey.clean(corpus, out, duplicates=True, overwrite=True)
    assert os.listdir("in") == ["a.jsonl"] and len(lines_of("in/a.jsonl")) == 2


def test_a_folder_is_as_private_as_its_corpus():
    save("in/sub/a.txt", "a")
    Path("in/sub/a.txt").chmod(0o600)
    mmmonkey.clean("in", "out/")
    modes = [
        stat.S_IMODE(Path(each).stat().st_mode) for each in ("out", "out/sub", "out/sub/a.txt")
    ]
    assert modes == [0o700, 0o700, 0o600]


def test_a_compact_index_is_refused(index_of):
    with pytest.raises(mmmonkey.CompactIndexError):
        mmmonkey.clean(index_of("a", compact=True), "o.jsonl")


def test_an_index_is_not_counted_with_its_own_collection():
    Path("shelf").mkdir()
    mmmonkey.build_from(["a", "a"], "shelf/a.mmk")
    mmmonkey.clean(mmmonkey.open("shelf"), "shelf/b.mmk", duplicates=True)
    with pytest.raises(mmmonkey.CollectionError, match="twice"):
        mmmonkey.open("shelf")


@pytest.mark.parametrize("name", ["o.jsonl.gz", "o.parquet", "o.mmk"])
def test_output_is_as_private_as_the_index(index_of, name):
    index = index_of("a", "a")
    Path(index.reader.paths[0]).chmod(0o600)
    for _ in range(2):
        mmmonkey.clean(index, name, duplicates=True, log="log.jsonl", overwrite=True)
    assert {stat.S_IMODE(Path(each).stat().st_mode) for each in (name, "log.jsonl")} == {0o600}


def test_the_command(run):
    mmmonkey.build_from([[1, 2, 3], [1, 2, 3], [4, 5], [9, 1, 2]], "a.mmk")
    options = "--cut-repeats", "--cut-length", 2, "--duplicates", "--drop-query", "4 5", "--json"
    rows = run("clean", "a.mmk", "o.jsonl", *options).stdout.splitlines()
    assert [list(json.loads(row).values()) for row in rows] == [
        ["drop-query", 1, 0, 2, 2 / 11],
        ["duplicates", 1, 0, 3, 3 / 11],
        ["cut-repeats", 0, 1, 2, 2 / 11],
        ["kept", 2, 1, 4, 4 / 11],
    ]
    assert lines_of("o.jsonl") == [{"text": [1, 2, 3]}, {"text": [9]}]


def test_an_index_among_shards_hides_none_of_them():
    for name in "ab":
        save_lines(f"in/{name}.jsonl", [{"text": name}])
    mmmonkey.build("in/a.jsonl", "in/a.mmk")
    with pytest.raises(mmmonkey.CollectionError, match=r"such as in.b\.jsonl"):
        mmmonkey.clean("in", "out.jsonl")
    with pytest.raises(mmmonkey.UsageError, match=r"a\.mmk is an index and in/b\.jsonl is not"):
        mmmonkey.clean(["in/a.mmk", "in/b.jsonl"], "out.jsonl")
    assert mmmonkey.clean("in", "out.jsonl", exclude="*.mmk").documents == 2
    mmmonkey.build("in/b.jsonl", "in/b.mmk")
    assert mmmonkey.clean("in", "again.jsonl").documents == 2


def test_nothing_has_been_seen_on_the_first_day():
    os.mkdir("days")
    for day, texts in enumerate([[], ["a b"], ["a b", "c"]]):
        save_lines("today.jsonl", [{"text": text} for text in texts])
        options = {"seen": "days", "duplicates": True, "cut_repeats": day > 0}
        mmmonkey.clean("today.jsonl", f"days/{day}.jsonl", **options)
    assert lines_of("days/2.jsonl") == [{"text": "c"}]


def test_json_lines_are_written_even_from_an_array_of_that_name(cleaned):
    save("a.jsonl", '[{"text": "a"},\n{"text": "b"}]')
    cleaned("a.jsonl", "b.jsonl")
    assert lines_of("b.jsonl") == [{"text": "a"}, {"text": "b"}]
