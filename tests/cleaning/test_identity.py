"""A record that stays is the record that came, in every format, from files and from an index."""

import json
import os
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import shards
from shards import LAYOUTS, lines_of, load, load_table, same_tables, save, save_lines, spelled

import mmmonkey

SEEDS = range(int(os.environ.get("MMMONKEY_EXAMPLES", 8)))
READINGS = [
    {"unit": "word", "lowercase": True, "punctuation": "drop"},
    {"unit": "word", "punctuation": "drop", "documents": "line"},
    {"unit": "word", "documents": "paragraph"},
    {"unit": "char"},
    {"unit": "char", "verbatim": True, "documents": "line"},
    {"unit": "grapheme", "spaces": "break"},
    {"unit": "byte", "documents": "paragraph"},
]


@pytest.fixture(params=SEEDS)
def rng(request, small_steps):
    small_steps(rng := random.Random(request.node.name))
    return rng


def new_folder(folder):
    Path(folder).mkdir(exist_ok=True)
    return Path(folder)


def records_of(rng, layout):
    fields, make = LAYOUTS[layout]
    records = [make(rng) for _ in range(rng.randint(25, 40))]
    return {"field": fields} | rng.choice(READINGS), records


@pytest.mark.one_in(2)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_json_lines(cleaned, way, rng, layout):
    reading, records = records_of(rng, layout)
    names = ["a.jsonl", "b/c.jsonl.gz", "b/empty.jsonl", "d.json", "e.ndjson.zst"]
    parts = [records[:9], records[9:15], [], records[15:20], records[20:]]
    for name, some in zip(names, parts, strict=True):
        save_lines(f"in/{name}", some, ensure_ascii=rng.random() < 0.5)
    assert cleaned("in", "out/", reading).documents >= len(records)
    for name, some in zip(names, parts, strict=True):
        assert spelled(lines_of(f"out/{name}")) == spelled(some)
        assert way == "index" or load(f"out/{name}") == load(f"in/{name}")
    assert Path("out/b/c.jsonl.gz").read_bytes().startswith(b"\x1f\x8b")
    cleaned("in", "all.jsonl", reading)
    assert spelled(lines_of("all.jsonl")) == spelled(records)
    cleaned("in", "all.json", reading)
    assert spelled(json.loads(load("all.json"))) == spelled(records)


@pytest.mark.one_in(4)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_index_that_is_cleaned_merged_or_made_compact_keeps_them(cleaned, rng, layout):
    reading, records = records_of(rng, layout)
    save_lines("a.jsonl", records)
    cleaned("a.jsonl", "one.mmk", reading)
    mmmonkey.build("a.jsonl", "fresh.mmk", **reading)
    assert Path("one.mmk").read_bytes() == Path("fresh.mmk").read_bytes()
    mmmonkey.build("one.mmk", "small.mmk", compact=True)
    mmmonkey.build(["small.mmk", "one.mmk"], Path(new_folder("merged"), "two.mmk"))
    mmmonkey.clean("merged/two.mmk", "out.jsonl")
    assert spelled(lines_of("out.jsonl")) == spelled(records * 2)


@pytest.mark.one_in(2)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_json(cleaned, rng, layout):
    reading, records = records_of(rng, layout)
    records = [record for record in records if record.get("messages", True)]
    before, after = ({key + end: shards.value(rng) for key in "xyz"} for end in "12")
    trees = {
        "array.json": [*records, None],
        "held.json": before | {"all": {"k": {}, "rows": [None, *records], "z": []}} | after,
        "none.json": [],
    }
    for name, tree in trees.items():
        save(f"in/{name}", json.dumps(tree, indent=rng.choice([None, 2])))
    cleaned("in", "out/", reading)
    for name, tree in trees.items():
        assert spelled(json.loads(load(f"out/{name}"))) == spelled(tree)


def test_records_in_nested_lists(cleaned, rng):
    def some(make):
        return [make() for _ in range(rng.randrange(4))]

    def question():
        return shards.around(rng, {"question": shards.text(rng)})

    def paragraph():
        return shards.around(rng, {"context": shards.text(rng), "qas": some(question)})

    first = {"title": "t", "paragraphs": [{"context": "c", "qas": [{"question": "Why?"}]}]}
    articles = [first, *(shards.around(rng, {"paragraphs": some(paragraph)}) for _ in range(6))]
    save("squad.json", json.dumps(tree := {"version": 2, "data": articles}))
    for field in "data.paragraphs.qas.question", "data.paragraphs.context":
        cleaned("squad.json", "out.json", {"field": field})
        assert spelled(json.loads(load("out.json"))) == spelled(tree)
    cleaned("squad.json", "out.json", {"field": "data.paragraphs.qas.question"}, drop="title=t")
    assert spelled(json.loads(load("out.json"))) == spelled(tree | {"data": articles[1:]})


@pytest.mark.parametrize("tree", [["a", "", "b"], {"text": ["a", None, ["b", "c"]], "n": 1}])
def test_bare_strings(cleaned, tree):
    save("a.json", json.dumps(tree))
    cleaned("a.json", "b.json")
    assert json.loads(load("b.json")) == tree


def test_tables(cleaned, rng):
    encoding, reading = rng.choice(["utf-8", "utf-16", "gb18030"]), rng.choice(READINGS)
    for name, rows in {"a.csv": 30, "b.csv.gz": 5, "c.csv": 0}.items():
        content = shards.csv_text(rng, rows)
        save(f"in/{name}", content.removeprefix("\ufeff" * (encoding != "utf-8")), encoding)
    cleaned("in", "out/", reading | {"encoding": encoding})
    for name in os.listdir("in"):
        assert load(f"out/{name}") == load(f"in/{name}")


def test_an_unnamed_column_stays(cleaned):
    save("a.csv", ",text,label,\nq17,a grey heron,x,\nq42,a grey heron,y,\n")
    cleaned("a.csv", "b.csv", duplicates=True)
    assert load("b.csv") == b",text,label,\nq17,a grey heron,x,\n"
    cleaned("a.csv", "b.jsonl")
    assert lines_of("b.jsonl")[1] == {"": "q42", "text": "a grey heron", "label": "y"}


def test_a_table_as_people_type_it(cleaned):
    content = 'sep=;\r\n\r\nID; Text; note\r\n1; "a; b"; x\r\n;;\r\n2; c\r\n3; d; ; \r\n'
    save("a.csv", content)
    cleaned("a.csv", "b.csv")
    assert load("b.csv").decode() == content
    save("a.tsv", content := '1\tsaid "no\n2\tyes"\n')
    cleaned("a.tsv", "b.tsv", {"format": "plain-tsv", "no_header": True, "field": 2})
    assert load("b.tsv").decode() == content


@pytest.mark.one_in(2)
@pytest.mark.parametrize("is_chat", [False, True])
@pytest.mark.parametrize("ending", [".parquet", ".arrow"])
def test_columns_of_any_type(cleaned, rng, ending, is_chat):
    reading = {"field": "messages.content" if is_chat else "text"} | rng.choice(READINGS)
    names = [new_folder("in") / f"{name}{ending}" for name in "abc"]
    for path, rows in zip(names, [30, 0, 5], strict=True):
        shards.save_table(rng, shards.table(rng, rows, is_chat), path)
    cleaned("in", "out/", reading)
    for path in names:
        same_tables(load_table(f"out/{path.name}"), load_table(path))
        assert load(f"out/{path.name}")[:4] == load(path)[:4]
    if ending == ".parquet":
        old, new = (pq.read_metadata(f"{each}/a.parquet").row_group(0) for each in ("in", "out"))
        assert old.column(0).compression == new.column(0).compression


def test_pandas_reads_what_it_wrote(cleaned):
    import pandas as pd

    sizes = pd.Categorical(["mid", "low", "mid"], ["low", "mid", "high"], ordered=True)
    frame = pd.DataFrame(
        {
            "text": ["a", "b", "a"],
            "size": sizes,
            "kind": pd.Categorical(["z", "y", "y"]),
            "when": pd.date_range("2020-01-01", periods=3, tz="Asia/Tokyo"),
            "count": pd.array([1, None, 3], "Int32"),
        },
        index=pd.Index(["p", "q", "r"], name="key"),
    )
    for save_as, read, name in [
        (frame.to_parquet, pd.read_parquet, "a.parquet"),
        (frame.to_feather, pd.read_feather, "a.feather"),
    ]:
        save_as(name)
        cleaned(name, f"out-{name}", duplicates=True)
        pd.testing.assert_frame_equal(read(f"out-{name}"), frame[:2])


def test_a_float32_is_dropped_as_it_is_shown(cleaned):
    pq.write_table(pa.table({"text": ["a", "b"], "s": pa.array([0.1, 0.2], "f4")}), "a.parquet")
    cleaned("a.parquet", "b.jsonl", drop="s=0.1")
    assert lines_of("b.jsonl") == [{"text": "b", "s": 0.2}]


def test_json_gets_the_columns_that_other_readers_expect(cleaned):
    turns = [{"role": "user", "content": "a"}, {"role": "tool", "name": "f", "content": "b"}]
    records = [
        {"lang": "en", "messages": turns, "mixed": 1},
        {"lang": None, "messages": turns[:1], "mixed": "1"},
        {"messages": [], "score": 0.5},
    ]
    save_lines("a.jsonl", records)
    cleaned("a.jsonl", "a.parquet", {"field": "messages.content"})
    table = pq.read_table("a.parquet")
    assert table.column_names == ["lang", "messages", "mixed", "score"]
    assert table["lang"].to_pylist() == ["en", None, None]
    assert table["messages"].to_pylist()[0] == [turns[0] | {"name": None}, turns[1]]
    assert table["mixed"].to_pylist() == ["1", '"1"', None]


def test_shards_of_unlike_schemas_become_one_file(cleaned):
    new_folder("in")
    pq.write_table(pa.table({"text": ["a"], "n": pa.array([1], "i1")}), "in/a.parquet")
    pq.write_table(pa.table({"n": [300], "text": ["b"], "raw": [b"\xff"]}), "in/b.parquet")
    cleaned("in", "all.parquet")
    assert pq.read_table("all.parquet").to_pylist() == [
        {"text": "a", "n": 1, "raw": None},
        {"text": "b", "n": 300, "raw": b"\xff"},
    ]
    save_lines("in/c.jsonl", [{"text": "c"}])
    with pytest.raises(mmmonkey.UsageError, match="lose their types"):
        cleaned("in", "all.parquet")


def test_text_files(cleaned, rng):
    reading = rng.choice(READINGS)
    contents = ["a", "", "😀\n", *("\n".join(shards.text(rng) for _ in range(n)) for n in (3, 90))]
    for number, content in enumerate(contents):
        save(f"in/{number}.txt" + ".gz" * (number == 3), rng.choice(["", "\ufeff"]) + content)
    cleaned("in", "out/", reading)
    cleaned("in", "again.mmk", reading)
    mmmonkey.clean("again.mmk", "again/")
    for name in os.listdir("in"):
        assert load(f"out/{name}") == load(f"in/{name}") == load(f"again/{name}")


@pytest.mark.one_in(2)
@pytest.mark.parametrize("separator", [None, 9])
def test_records_of_ids(cleaned, rng, separator):
    def ids():
        return rng.choices([0, 5, 9, 2**40], k=rng.randrange(6))

    records = [{"x": [1], "n": -1, "y": [[2]]}]
    records += [{"x": ids(), "n": n, "y": [ids() or None, ids() or None]} for n in range(30)]
    save_lines("a.jsonl", records)
    reading = {"unit": "id", "field": ["x", "y"], "separator": separator}
    cleaned("a.jsonl", "b.jsonl", reading)
    cleaned("a.jsonl", "b.mmk", reading)
    mmmonkey.clean("b.mmk", "c.jsonl")
    assert lines_of("b.jsonl") == records == lines_of("c.jsonl")


@pytest.mark.parametrize(
    ("documents", "given", "left"),
    [
        ("line", "a\nb\na\n\nc\nb", "a\nb\n\nc"),
        ("line", "a\r\na\r\nb\r\na\r\nb", "a\r\nb"),
        ("paragraph", "a\nb\n\n\na\nb\n\n  c\n\na\nb", "a\nb\n\n\n  c"),
    ],
)
def test_a_record_loses_only_its_lines_or_paragraphs_that_go(cleaned, documents, given, left):
    save_lines("in/a.jsonl", [{"text": given, "n": 1}, {"text": given, "n": 2}])
    cleaned("in", "out/", {"documents": documents}, duplicates=True)
    assert lines_of("out/a.jsonl") == [{"text": left, "n": 1}]
    save("a.txt", given + (end := {"line": given[1:3].strip("ab"), "paragraph": "\n\n"}[documents]))
    cleaned("a.txt", "b.txt", {"documents": documents}, duplicates=True)
    assert load("b.txt").decode() == left + end


def test_a_cut_leaves_the_rest_of_its_line_as_it_was_written():
    lines = ['{"text": "x y\\nz"}', '{ "n":1.50,"t":"x y\\nq", "text" : "x y\\nq","e":"\\u00e9"}']
    save("a.jsonl", "\n".join(lines))
    mmmonkey.clean("a.jsonl", "b.jsonl", cut_repeats=True, cut_length=2)
    assert load("b.jsonl").decode().split("\n")[1] == lines[1].replace(': "x y\\nq"', ': "q"')


@pytest.mark.parametrize("ending", [".jsonl", ".json", ".parquet", ".arrow"])
def test_a_cut_changes_only_the_field_that_it_falls_in(cleaned, ending):
    def record(*contents):
        turns = [{"role": f"r{n}", "content": each} for n, each in enumerate(contents)]
        return {"id": len(contents), "messages": turns, "copy": contents[0]}

    records = [record("one two\nthree"), record("new\none two", "three\n\nfour\n", "five")]
    name, kept = f"a{ending}", record("new", "\nfour\n", "five") | {"copy": "new\none two"}
    if "json" in ending:
        save(
            name, json.dumps(records) if ending == ".json" else "\n".join(map(json.dumps, records))
        )
    else:
        shards.save_table(random.Random(0), pa.Table.from_pylist(records), Path(name))
    for out in f"b{ending}", "b.mmk":
        cleaned(name, out, {"field": "messages.content"}, cut_repeats=True, cut_length=3)
        mmmonkey.clean(
            out, "c.jsonl", overwrite=True, field=() if "mmk" in out else "messages.content"
        )
        assert lines_of("c.jsonl") == [records[0], kept]


def test_a_saved_dataset_comes_back_with_its_own_files():
    Path("in/train").mkdir(parents=True)
    own = {"dataset_dict.json": "{}", "train/dataset_info.json": "{}"}
    own["train/state.json"] = '{"_data_files": [{"filename": "d.arrow"}]}'
    for name, content in own.items():
        save(f"in/{name}", content)
    shards.save_table(random.Random(0), pa.table({"text": ["a", "a"]}), Path("in/train/d.arrow"))
    mmmonkey.clean("in", "out/", duplicates=True)
    assert {name: load(f"out/{name}").decode() for name in own} == own
    assert len(load_table("out/train/d.arrow")) == 1
