"""Fields, and the formats that have them."""

import json
import pickle
import tracemalloc
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saving import documents, saved, texts

import mmmonkey

CHAT = {"id": 7, "turns": [{"by": "a", "said": "Ahoy "}, {"by": "b"}, {"by": "c", "said": "Aye"}]}
QUIZ = {
    "version": "2",
    "tags": ["sea"],
    "data": [
        {"title": "Tides", "parts": [{"text": "Ebb", "qas": [{"q": "When?"}, {"q": "Why?"}]}]},
        {"title": "Knots", "parts": [{"text": "Hitch", "qas": []}, {"text": "Bend", "qas": []}]},
    ],
}


def lines(*records, name="a.jsonl"):
    return saved(name, "\n".join(map(json.dumps, records)))


def parquet(name="a.parquet", **columns):
    pyarrow.parquet.write_table(pyarrow.table(columns), name)
    return name


def test_several_fields_in_the_order_given(run):
    lines({"a": "first", "b": "second", "c": 3}, {"a": "", "b": "alone"})
    run("build", "a.jsonl", "a.mmk", "--field", "b", "--field", "a")
    index = mmmonkey.open("a.mmk")
    assert index.document(0) == ("second\n\nfirst", "a.jsonl", 1, {"c": 3})
    assert index.document(1).text == "alone"
    with pytest.raises(mmmonkey.InputError, match="no field 'd'"):
        texts("a.jsonl", field=["a", "d"])


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_a_path_through_a_list(name):
    rest = {"id": 7, "turns": [{"by": "a"}, {"by": "b"}, {"by": "c"}]}
    found = documents(lines(CHAT, {"turns": []}, name=name), field="turns.said")
    assert found == [("Ahoy \n\nAye", name, 1, rest)]
    for field in "said", "turns", "turns.sad":
        with pytest.raises(mmmonkey.InputError, match=r"from: 'id', 'turns\.by', 'turns\.said'\."):
            texts(name, field=field)


def test_a_key_with_a_dot_wins():
    lines({"a.b": "key", "a": {"b": "path"}}, {"a": {"b": ["one", "two"]}})
    assert texts("a.jsonl", field="a.b") == ["key", "one\n\ntwo"]
    assert texts(lines({"a.b": {"c.d": "both"}}), field="a.b.c.d") == ["both"]


@pytest.mark.parametrize("unit", ["word", "byte"])
def test_an_item_keeps_its_fields_apart(index_of, unit):
    lines({"q": "Où?\n\nIci", "a": ["", "là"]}, {"q": "", "a": "one"})
    index = index_of("text", unit=unit)
    several, single = mmmonkey.read_items(index, "a.jsonl", field=["q", "a"])
    assert several == "Où?\n\nIci\n\nlà"
    assert pickle.loads(pickle.dumps(several)).fields == ("Où?\n\nIci", "là")
    assert single == (b"one" if unit == "byte" else "one")
    assert len([*mmmonkey.read_items(index, "a.jsonl", field=["q", "a"], documents="line")]) == 4


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet"])
def test_metadata_is_strict_json(name):
    record = {"text": "NaN", "x": float("nan"), "deep": [{"y": float("-inf")}]}
    if name == "a.parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist([record]), name)
    else:
        saved(name, json.dumps([record] if name == "a.json" else record))
    assert documents(name) == [("NaN", name, 1, {"x": None, "deep": [{"y": None}]})]


def test_records_in_memory():
    records = [{"text": "one", "n": np.int64(1)}, None, MappingProxyType({"text": "two"})]
    assert mmmonkey.build_from(records, "a.mmk").skipped == 1
    assert records[0]["text"] == "one"
    assert mmmonkey.open("a.mmk").document(0) == ("one", "", 1, {"n": 1})
    mmmonkey.build_from([CHAT], "b.mmk", field="turns.said")
    assert mmmonkey.open("b.mmk").document(0).text == "Ahoy \n\nAye"
    mmmonkey.build_from([{"ids": np.array([3, 4]), "n": 1}], "c.mmk", field="ids")
    assert mmmonkey.open("c.mmk").count([3, 4]) == 1


@pytest.mark.parametrize("field", ["text", ["text", "title"]])
def test_metadata_that_json_cannot_hold(field):
    circle = []
    circle.append(circle)
    for value in {np.int64(7): 2}, {(1, 2): 3}, circle:
        records = [{"text": "a", "title": "b", "more": more} for more in (1, value)]
        with pytest.raises(mmmonkey.WrongTypeError, match=r"line 2, .* cannot be kept as JSON"):
            mmmonkey.build_from(records, "a.mmk", field=field)


def test_a_path_through_as_many_lists_as_are_allowed():
    saved("a.jsonl", '{"a": ' + "[" * 498 + '{"b": "deep"}' + "]" * 498 + "}")
    assert texts("a.jsonl", field="a.b") == ["deep"]


@pytest.mark.parametrize("kind", [KeyError, ValueError, TypeError])
def test_an_error_of_the_callers_records_stays_theirs(kind):
    def records():
        yield {"text": "one"}
        raise kind("mine")

    with pytest.raises(kind, match="mine") as caught:
        mmmonkey.build_from(records(), "a.mmk", field="text")
    assert caught.type is kind


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text('a"\\,NI😀\n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
)


@given(st.lists(VALUES, min_size=1, max_size=4), st.sampled_from([None, 1]), st.booleans())
def test_an_array_gives_what_its_lines_give(monkeypatch, values, indent, in_ascii):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 7)
    records = [{"text": 'NaN, "\\ud800" 😀', "more": value} for value in values]
    saved("a.json", "\ufeff" + json.dumps(records, indent=indent, ensure_ascii=in_ascii))
    expected = [found._replace(source="a.json") for found in documents(lines(*records))]
    assert documents("a.json") == expected


@pytest.mark.parametrize("indent", [None, 2])
def test_an_object_that_holds_the_records(indent):
    saved("a.json", json.dumps(QUIZ, indent=indent))
    assert texts("a.json", field="data.title") == texts("a.json", field="title")
    assert texts("a.json", field="title") == ["Tides", "Knots"]
    assert texts("a.json", field="data.parts.text") == ["Ebb", "Hitch", "Bend"]
    asked = documents("a.json", field="data.parts.qas.q")
    assert asked[1] == ("Why?", "a.json", 2, {"title": "Tides", "text": "Ebb"})
    both = texts("a.json", field=["data.parts.text", "data.parts.qas.q"])
    assert both == ["Ebb\n\nWhen?\n\nWhy?", "Hitch", "Bend"]
    with pytest.raises(mmmonkey.InputError, match=r"no field 'text'.*'data\.parts\.qas\.q'"):
        texts("a.json")


@pytest.mark.parametrize("indent", [None, 2])
def test_an_object_that_is_the_record(indent):
    saved("a.json", json.dumps({"text": "all", "parts": [{"text": "some"}]}, indent=indent))
    assert documents("a.json") == [("all", "a.json", 1, {"parts": [{"text": "some"}]})]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('[{"text": "a"}, {"text": "b"}', "not JSON after its record 2"),
        ('[{"text": "a"}, 5]', "record 2, is not a JSON object"),
        ('[\n{"text": "\\ud800a"}]', "line 2, holds half of a surrogate pair"),
        ('{\n"parts": [{"text": "a"}], "text": "b"}', 'field="parts.text"'),
        ('{\n"a":' * 600, "nested more than 500"),
        ('[{"text": "a", "n": ' + "9" * 5000 + "}]", "5000 digits"),
    ],
    ids=range(6),
)
def test_bad_json_is_named(content, complaint):
    with pytest.raises(mmmonkey.InputError, match=complaint):
        texts(saved("a.json", content))


def test_an_array_is_not_held_whole(index_of):
    saved("a.json", json.dumps({"rows": [{"text": "x" * 10_000}] * 2000}))
    items = mmmonkey.read_items(index_of("x"), "a.json")
    tracemalloc.start()
    try:
        assert sum(map(len, items)) == 20_000_000
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_quotation_marks_that_would_join_rows():
    saved("a.tsv", 'n\ttext\n1\tfine\n2\t"Stop, she said\n3\tplanks of 2"\n')
    with pytest.raises(mmmonkey.InputError, match=r'line 3,.*format="plain-tsv"'):
        texts("a.tsv")
    assert texts("a.tsv", format="plain-tsv") == ["fine", '"Stop, she said', 'planks of 2"']
    assert texts("a.tsv", format="tsv") == ["fine", "Stop, she said\n3\tplanks of 2"]


def test_a_table_loses_no_blank_and_no_column():
    saved("a.csv", '"x, y",text,note,note\n1,  indented,a,b\n')
    metadata = {"x, y": "1", "note": "a", "note.1": "b"}
    assert documents("a.csv", verbatim=True) == [("  indented", "a.csv", 2, metadata)]


@pytest.mark.parametrize("delimiter", "|;:\t")
def test_a_stated_delimiter(delimiter):
    table = "\ufeffsep=|\r\nn|text\r\n1|a, b\r\n".replace("|", delimiter)
    assert texts(saved("a.csv", table)) == ["a, b"]


@pytest.mark.parametrize(
    ("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.csv", ", "), ("a.tsv", "\t")]
)
def test_a_table_with_no_header(name, delimiter):
    saved(name, 'x|"Port, or starboard?"|1\ny|Fore|2\n'.replace("|", delimiter))
    assert documents(name, no_header=True, field="2") == [
        ("Port, or starboard?", name, 1, {"1": "x", "3": "1"}),
        ("Fore", name, 2, {"1": "y", "3": "2"}),
    ]
    assert texts(name, no_header=True, field=[3, 1]) == ["1\n\nx", "2\n\ny"]
    with pytest.raises(mmmonkey.InputError, match="no_header=True"):
        texts(name, field="2")
    with pytest.raises(mmmonkey.InputError, match="from 1 to 3"):
        texts(name, no_header=True, field="0")


def test_ids_in_records():
    parquet(text=[None, [1, 2, 0, 3], [4]], n=[1, 2, 3])
    found = documents("a.parquet", separator=0)
    assert [(ids.tolist(), line, more) for ids, _, line, more in found] == [
        ([1, 2], 2, {"n": 2}),
        ([3], 2, {"n": 2}),
        ([4], 3, {"n": 3}),
    ]
    assert texts(lines({"text": [5, 6]}), unit="id")[0].tolist() == [5, 6]
    with pytest.raises(mmmonkey.InputError, match='unit="id"'):
        texts("a.jsonl")
    with pytest.raises(mmmonkey.InputError, match="whole numbers"):
        texts(parquet(text=[[1, None]]))


def test_bytes_in_a_column():
    assert mmmonkey.build(parquet(text=["né".encode(), b"\xff"]), "a.mmk").tokens == 4
    assert mmmonkey.open("a.mmk").unit == "byte"
    assert texts("a.parquet", unit="char", errors="replace") == ["né", "\ufffd"]


def test_times_that_python_lacks():
    day = pyarrow.array([2_932_897], pyarrow.date32())  # the day after 9999-12-31
    inner = pyarrow.StructArray.from_arrays([pyarrow.ListArray.from_arrays([0, 1], day)], ["on"])
    zoned = pyarrow.array([0], pyarrow.timestamp("ms", "+05:30"))
    assert documents(parquet(text=["a"], day=day, inner=inner, at=zoned))[0].metadata == {
        "day": "10000-01-01",
        "inner": {"on": ["10000-01-01"]},
        "at": "1970-01-01 05:30:00.000+0530",
    }


def test_a_folder_that_spark_wrote():
    saved("out/_SUCCESS", "")
    parquet("out/part-0.parquet.gzip", text=["one"])
    parquet("out/part-1", text=["two"])
    schema = pyarrow.parquet.read_schema("out/part-1")
    pyarrow.parquet.write_metadata(schema, "out/_common_metadata")
    assert texts("out") == texts("out", format="parquet") == ["one", "two"]


def save_arrow(name, rows):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    table = pyarrow.table({"text": rows})
    with pyarrow.ipc.new_stream(name, table.schema) as writer:
        writer.write_table(table)


def test_a_saved_dataset_and_its_splits():
    saved("set/dataset_dict.json", '{"splits": ["test", "train"]}')
    for split in "test", "train":
        save_arrow(f"set/{split}/data-0.arrow", [f"{split} 1", f"{split} 2"])
        save_arrow(f"set/{split}/cache-5f.arrow", ["mapped"])
        saved(f"set/{split}/dataset_info.json", "{}")
        saved(f"set/{split}/state.json", '{"_data_files": [{"filename": "data-0.arrow"}]}')
    assert texts("set") == ["test 1", "test 2", "train 1", "train 2"]
    assert texts("set", exclude="test") == texts("set/train") == ["train 1", "train 2"]
    Path("set/test/data-0.arrow").unlink()
    with pytest.raises(mmmonkey.InputError, match=r"lists data-0\.arrow"):
        texts("set")


def test_an_arrow_file():
    with pyarrow.ipc.new_file("a.feather", (table := pyarrow.table({"text": ["a"]})).schema) as out:
        out.write_table(table)
    assert texts("a.feather") == ["a"]
    save_arrow("a.arrow", ["a"])
    for name, length in ("a.feather", 0), ("a.feather", -20), ("a.arrow", -8):
        with pytest.raises(mmmonkey.InputError, match="not a whole Arrow file"):
            texts(saved("b.arrow", Path(name).read_bytes()[:length]))
