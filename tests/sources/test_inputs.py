"""Corpora as people have them."""

import csv
import json
import os
import sys
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from saving import documents, saved, texts
from xopen import xopen

import mmmonkey

RECORDS = [
    {"id": "1", "text": 'café, "quoted"\nand on\u2028and on'},
    {"id": "2", "text": ""},
    {"id": "3", "text": None},
    {"id": "4", "text": "=last"},
]
JSON_LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def save_records(name):
    if name.endswith("parquet"):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), name, row_group_size=3)
    elif name.lower().endswith("sv"):
        delimiter = {"a.tsv": "\t", "semicolons.CSV": ";"}.get(name, ",")
        with open(name, "w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, ["id", "text"], delimiter=delimiter)
            writer.writeheader()
            writer.writerows(RECORDS)
    else:
        with xopen(name, "wb", threads=0, format="gz" if name.endswith("GZ") else None) as file:
            file.write(JSON_LINES.encode())
    return name


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        *((f"a.jsonl{packing}", [1, 4]) for packing in ("", ".gz", ".bz2", ".xz", ".zst")),
        ("A.JSONL.GZ", [1, 4]),
        ("a.parquet", [1, 4]),
        *((name, [2, 6]) for name in ("a.csv", "a.tsv", "semicolons.CSV")),
    ],
)
def test_records(name, lines):
    assert documents(save_records(name)) == [
        (RECORDS[i]["text"], name, line, {"id": RECORDS[i]["id"]})
        for i, line in zip((0, 3), lines, strict=True)
    ]
    assert mmmonkey.build(name, "out.mmk").skipped == 2
    assert texts(name, field="id") == ["1", "2", "3", "4"]
    with pytest.raises(mmmonkey.InputError, match=r"no field 'body'.*'id', 'text'"):
        texts(name, field="body")


def test_metadata_of_many_records_in_many_frames():
    rows = [{"text": f"a\nb{n}", "key": str(n) * 20} for n in range(3000)]
    found = documents(saved("a.jsonl", "\n".join(map(json.dumps, rows))), documents="line")
    assert [(d.line, d.metadata) for d in found[1::2]] == [
        (line, {"key": row["key"]}) for line, row in enumerate(rows, 1)
    ]


def test_parquet_metadata_that_json_lacks():
    table = pyarrow.table({"text": ["a"], "at": pyarrow.array([1], pyarrow.timestamp("ns"))})
    pyarrow.parquet.write_table(table, "a.parquet")
    assert documents("a.parquet")[0].metadata == {"at": "1970-01-01 00:00:00.000000001"}


@pytest.mark.parametrize("packing", ["gz", "bz2", "xz", "zst", "parquet"])
def test_a_truncated_archive_is_an_error(packing):
    data = Path(save_records(name := f"a.jsonl.{packing}")).read_bytes()
    for length in range(0, len(data), 1 + len(data) // 50):
        with pytest.raises(mmmonkey.InputError, match=name):
            texts(saved(name, data[:length]))
    assert not Path("out.mmk").exists()


def test_a_file_as_people_save_it():
    messy = "\ufeff\r\n" + JSON_LINES.replace("é", "e\u0301").replace("\n", " \r\n\r\n")
    plain = [text.replace("é", "e\u0301") for text in texts(saved("a.jsonl", JSON_LINES))]
    assert texts(saved("Odd [name] é/A.JSONL", messy)) == plain


@pytest.mark.parametrize(
    "table",
    ["\n,\n ID , Text \n1,a\n\n2,b,\n", "id,text\r1,a\r2,b\r", 'sep=,\nid, text\n1, "a"\n2, b'],
)
def test_a_table_as_people_type_it(table):
    assert texts(saved("a.csv", table)) == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b', "a.jsonl, line 3, is not a JSON object"),
        ("a.jsonl", '{"text": "a"}\n[]', "line 2, is not a JSON object"),
        ("a.jsonl", '{"text": {"a": 5}}', "line 1, has dict instead of text"),
        ("a.jsonl", '{"text": "\\ud800"}', "line 1, holds half of a surrogate pair"),
        ("a.jsonl", '{"a": ' + "[" * 500 + "]" * 500 + "}", "nested more than 500"),
        ("a.jsonl", "[" * 100_000, "nested more than 500"),
        ("a.jsonl", '{"text": null}', "empty"),
        ("a.csv", "id,text\n1,a, b\n", "line 2, .*more cells"),
        ("a.csv", "id,text\n1,a\n2\n", "line 3, .*ends before"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2, is not a row"),
        ("a.csv", "text,text\na,b\n", "more than one field"),
        ("a.tsv", 'text\n"No," he said\n', 'format="plain-tsv"'),
        ("a.txt", b"one\ntwo \x93", r"a.txt is not utf-8 text at line 2, byte 9.*encoding="),
        ("a.txt", "text".encode("utf-16"), "line 1, byte 1.*encoding="),
        ("a.txt", "\ufeff \r\n\n", "empty"),
        ("a.npy", "text", "not a whole"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named(monkeypatch, name, content, complaint):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 5)
    with pytest.raises(mmmonkey.InputError, match=complaint):
        texts(saved(name, content))
    assert os.listdir() == [name]


def test_a_record_past_the_limit(monkeypatch):
    monkeypatch.setattr("mmmonkey.sources.record_reader.RECORD_LIMIT", 1 << 19)
    with pytest.raises(mmmonkey.InputError, match="line 2, is longer than"):
        texts(saved("a.jsonl", '{"text": "a"}\n' + "x" * (1 << 20)))


def test_ways_past_bad_input():
    assert texts(saved("a.txt", b"\x93a"), encoding="cp1252") == ["“a"]
    assert texts("a.txt", errors="replace") == ["\ufffda"]
    assert texts(saved("b.txt", "é".encode("utf-16")), encoding="utf-16") == ["é"]
    assert texts(saved("a.jsonl", '{"text": "\\ud800a"}'), errors="replace") == ["\ufffda"]
    assert texts("a.jsonl", format="text") == ['{"text": "\\ud800a"}']
    assert texts(saved("a.tsv", 'text\n"No," he\n'), format="plain-tsv") == ['"No," he']


@pytest.mark.parametrize("encoding", [None, "locale", "hex", "utf-9"])
def test_what_is_not_an_encoding(encoding):
    with pytest.raises(mmmonkey.UsageError, match="not a known text encoding"):
        texts(saved("a.txt", "text"), encoding=encoding)


def test_the_first_reader_is_not_utf8(reference):
    with pytest.raises(mmmonkey.InputError, match=r"first-reader\.txt .* line \d+.*encoding="):
        texts(reference / "primers/first-reader.txt")
    path = reference / "primers/first-reader.txt"
    assert texts(path, encoding="cp1252") == [path.read_bytes().decode("cp1252")]


def test_folders():
    for name in "b.txt", "a/z.txt", "B.txt", ".hidden", ".git/config":
        saved(f"my [corpus]/{name}", name)
    os.symlink("..", "my [corpus]/a/loop")
    mmmonkey.build_from(["an index"], "my [corpus]/unmarked")
    assert [d[:2] for d in documents(Path("my [corpus]").absolute(), saved("last.txt", "end"))] == [
        *((name, f"my [corpus]/{name}") for name in ("B.txt", "a/z.txt", "b.txt")),
        ("end", "last.txt"),
    ]
    assert mmmonkey.build("my [corpus]", "out.mmk").ignored == 1


def test_standard_input(run):
    run("build", "-", "a.mmk", "--field", "id", input=JSON_LINES)
    assert mmmonkey.open("a.mmk").document(3)[:3] == ("4", "-", 4)
    with open(save_records("a.jsonl.zst"), "rb") as packed:
        run("build", "-", "a.mmk", "--format", "jsonl", stdin=packed)
    assert mmmonkey.open("a.mmk").count("café") == 1


@pytest.mark.parametrize("dtype", ["<u1", "<u2", "<u4"])
def test_an_infini_gram_folder(dtype):
    end = np.iinfo(dtype).max
    for shard, ids in enumerate([[end, 254, 2, end, 3], [end, 4]]):
        saved(f"folder/tokenized.{shard}", np.array(ids, dtype).tobytes())
        saved(f"folder/table.{shard}", bytes(len(ids)))
        saved(f"folder/offset.{shard}", b"")
    assert [ids.tolist() for ids in texts("folder")] == [[254, 2], [3], [4]]
    saved("folder/table.0", bytes(3))
    with pytest.raises(mmmonkey.InputError, match="truncated"):
        texts("folder")


def test_a_raw_file_that_ends_inside_an_id():
    with pytest.raises(mmmonkey.InputError, match="ends inside an id"):
        texts(saved("tokens.bin", b"\1\0\2"), dtype="uint16")


@pytest.mark.parametrize("block", [2, 999])
@pytest.mark.parametrize("unit", ["char", "word", "whitespace", "byte", "id"])
def test_an_index_as_input_gives_the_same_file(monkeypatch, unit, block):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    np.save("a.npy", [[5, 2**50, 0], [1, 1, 1]])
    inputs = ["a.npy"] if unit == "id" else [save_records("a.jsonl"), saved("b.txt", "It's  b.")]
    options = {"unit": unit, "lowercase": unit == "word"}
    mmmonkey.build(inputs, "direct.mmk", order=2, **options)
    mmmonkey.build(inputs, "a.mmk", **options)
    mmmonkey.build("a.mmk", "a.mmk", order=2)
    assert Path("a.mmk").read_bytes() == Path("direct.mmk").read_bytes()


def test_an_index_as_input_keeps_its_rules_and_must_be_intact():
    mmmonkey.build_from(["abc"], "a.mmk")
    with pytest.raises(mmmonkey.CollectionError, match="cannot change unit="):
        texts("a.mmk", unit="word")
    saved("a.mmk", Path("a.mmk").read_bytes().replace(b"\1\2\3\0", b"\1\1\3\0"))
    with pytest.raises(mmmonkey.DamagedIndexError):
        texts("a.mmk")


def test_a_missing_extra_is_named(monkeypatch):
    save_records("a.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(mmmonkey.MissingExtraError, match="`parquet` extra"):
        texts("a.parquet")
