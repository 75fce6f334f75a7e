"""What each file is taken for, and which files of a folder are read."""

import gzip
import json
import os
import random
import struct
from pathlib import Path

import numpy as np
import pytest
from saving import documents, saved, texts

import mmmonkey

RECORD = '{"text": "caf\\u00e9"}\n'
PICTURE = b"\xff\xd8\xff\xe0" + random.Random(0).randbytes(5000)


def left_out(*inputs, **options):
    return [file.path for file in mmmonkey.build(inputs, "out.mmk", **options).left_out]


def ids(*inputs, **options):
    return [found.tolist() for found in texts(*inputs, **options)]


@pytest.mark.parametrize("name", ["a.jl", "a.jsonlines", "a.jsonl.gzip", "a.NDJSON"])
def test_names_of_json_lines(name):
    content = gzip.compress(RECORD.encode()) if "gzip" in name else RECORD
    assert texts(saved(name, content)) == ["café"]


@pytest.mark.parametrize("content", [RECORD * 2, json.dumps({"text": "a" * 9000}), f"[{RECORD}]"])
def test_json_with_no_telling_name(run, content):
    for given in saved("folder/part-1", content), "folder":
        with pytest.raises(mmmonkey.InputError, match='format="json'):
            texts(given)
    assert texts("folder", format="text") == [content]
    assert "--format json" in run("build", "-", "a.mmk", input=content, status=1).stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jl", "f(x) = 2x"), ("a", '{"a": 1} is an object'), ("a", "[1] Notes"), ("a", "a\0b")],
)
def test_text_that_only_resembles_something_else(name, content):
    assert texts(saved(name, content)) == [content]


@pytest.mark.parametrize(
    "content",
    [np.arange(90, dtype="u4").tobytes(), "Прилив".encode("utf-16-le"), PICTURE],
    ids=["ids", "UTF-16", "picture"],
)
def test_a_named_file_that_is_not_text(content):
    for name, options in ("a.txt", {}), ("a.txt", {"format": "text"}), ("a.csv", {}):
        with pytest.raises(mmmonkey.InputError, match=r"dtype=.*encoding="):
            texts(saved(name, content), errors="replace", **options)
    assert mmmonkey.build("a.txt", "a.mmk", unit="byte").tokens == len(content)


def test_wide_text_with_its_encoding():
    assert texts(saved("a.txt", "high tide".encode("utf-16-be")), encoding="utf-16-be") == [
        "high tide"
    ]


def test_a_mixed_folder(run):
    saved("repo/a.txt", "prose")
    saved("repo/b.jsonl", RECORD)
    saved("repo/cover.jpg", PICTURE)
    saved("repo/package.json", '{\n"name": "x"}')
    np.save("repo/vectors.npy", [0.5])
    assert texts("repo") == ["prose", "café"]
    assert texts("repo", field="text") == ["café"]
    told = run("build", "repo", "a.mmk").stderr
    assert all(name in told for name in ("3 files", "cover.jpg", "package.json", "vectors.npy"))
    for name in "cover.jpg", "package.json":
        with pytest.raises(mmmonkey.InputError, match=name):
            texts("repo", f"repo/{name}")


def test_data_that_cannot_be_read_is_never_left_out():
    saved("data/a.jsonl", RECORD)
    for name, content in ("b.jsonl", '{"body": "a"}'), ("c.txt", "é, à".encode("cp1252")):
        with pytest.raises(mmmonkey.InputError, match=name):
            texts(Path(saved(f"data/{name}", content)).parent)
        os.remove(f"data/{name}")


def test_a_folder_with_nothing_to_read_says_why(index_of):
    saved("data/a.json", '{\n"body": "a"}')
    for read in texts, lambda path: list(mmmonkey.read_items(index_of("a"), path)):
        with pytest.raises(mmmonkey.InputError, match=r"a\.json has no field 'text'.*'body'"):
            read("data")


def test_a_test_set_loses_no_file_silently(index_of):
    saved("set/README.md", "About")
    saved("set/a.jsonl", RECORD)
    saved("set/z.json", '{"size": 1}')
    with pytest.warns(UserWarning) as warned:
        assert list(mmmonkey.read_items(index_of("a"), "set", field="text")) == ["café"]
    assert [str(warning.message).split()[0] for warning in warned] == [
        "set/README.md",
        "set/z.json",
    ]


@pytest.mark.parametrize(
    ("globs", "kept"),
    [
        ("*.md", ["a.txt", "old/b.txt"]),
        ("old/", ["a.txt", "c.md"]),
        (["b.txt", "c.*"], ["a.txt", "old/d.md"]),
        ("data/old/*", ["a.txt", "c.md"]),
        ("*at*", ["a.txt", "c.md", "old/b.txt", "old/d.md"]),
    ],
)
def test_exclude(globs, kept):
    for name in "a.txt", "c.md", "old/b.txt", "old/d.md":
        saved(f"data/{name}", name)
    assert texts("data", saved("named.md", "named"), exclude=globs) == [*kept, "named"]


def test_a_file_counts_once():
    saved("data/b.txt", "once")
    os.symlink("b.txt", "data/a.txt")
    for inputs in ["data"], ["data", "data"], ["data/b.txt", "data/../data/b.txt", "data"]:
        assert texts(*inputs) == ["once"]
    assert left_out("data") == ["data/a.txt"]


def save_megatron(sequences, firsts):
    lengths = np.array([len(sequence) for sequence in sequences], "<i4")
    pointers = 4 * (np.cumsum(lengths, dtype="<i8") - lengths)
    header = b"MMIDIDX\0\0" + struct.pack("<QBQQ", 1, 4, len(lengths), len(firsts))
    tables = lengths.tobytes() + pointers.tobytes() + np.array(firsts, "<i8").tobytes()
    saved("m/web.idx", header + tables)
    saved("m/web.bin", np.concatenate(sequences).astype("<i4").tobytes())


def test_megatron():
    save_megatron([[70_000, 1], [2], [3, 4]], [0, 2, 3])
    saved("m/README.md", "About")
    for inputs in ["m"], ["m/web.bin"], ["m/web.idx"], ["m/web.bin", "m/web.idx"]:
        assert ids(*inputs) == ids(*inputs, dtype="int32") == [[70_000, 1, 2], [3, 4]]
    with pytest.raises(mmmonkey.InputError, match="are int32"):
        texts("m", dtype="uint16")
    for name in "m/web.bin", "m/web.idx":
        os.truncate(name, os.path.getsize(name) - 4)
        with pytest.raises(mmmonkey.InputError, match="truncated"):
            texts("m")


def test_npy_files_with_no_header_or_with_several():
    saved("dolma/part.npy", np.array([9, 80_000], "u4").tobytes())
    saved("dolma/part.csv.gz", gzip.compress(b"0,2,id\n"))
    assert ids("dolma", dtype="uint32") == [[9, 80_000]]
    with pytest.raises(mmmonkey.InputError, match="dtype="):
        texts("dolma/part.npy")
    with open("a.npy", "wb") as file:
        np.save(file, [1])
        np.save(file, np.asfortranarray([[2, 3], [4, 5]]))
    assert ids("a.npy") == ids("a.npy", dtype="uint32") == [[1], [2, 3], [4, 5]]


@pytest.mark.parametrize("block", [2, 6, 999])
def test_infini_gram_versions_and_metadata(monkeypatch, block):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    saved("gram/tokenized.0", np.array([65535, 1, 2, 3, 65535, 65535, 4, 5], "<u2").tobytes())
    saved("gram/table.0", bytes(8))
    saved("gram/offset.0", np.array([0, 8, 10], "<u8").tobytes())
    assert ids("gram", infini_gram_version=5) == [[3, 2, 1], [5, 4]]
    assert mmmonkey.build("gram", "a.mmk").infini_gram_version == 4
    entries = [{"path": "c/a.jsonl", "linenum": n, "metadata": {"n": n}} for n in range(3)]
    saved("gram/metadata.0", "".join(json.dumps(entry) + "\n" for entry in entries))
    assert [found[1:] for found in documents("gram")] == [
        ("c/a.jsonl", 1, {"n": 0}),
        ("c/a.jsonl", 3, {"n": 2}),
    ]
    for name in "tokenized", "table", "offset":
        os.rename(f"gram/{name}.0", f"gram/{name}")
    with pytest.raises(mmmonkey.InputError, match="version 6"):
        texts("gram")


def test_an_ivtff_variable_can_be_unset():
    saved("a.txt", "#=IVTFF Eva- 2.0\n<f9r> <! $H=@>\n<f9r.1,@P0> <@H=3>ol\n<f9r.2,+P0> <@H=@>or\n")
    assert [found.metadata.get("H") for found in documents("a.txt")] == ["3", None]


@pytest.fixture
def shelf():
    saved("shelf/README.md", "About")
    for name in "ab":
        mmmonkey.build_from([name], f"shelf/{name}.mmk")
    return ["shelf/a.mmk", "shelf/b.mmk"]


def test_a_collection_with_notes_and_subfolders(shelf):
    assert texts("shelf") == ["a", "b"]
    os.mkdir("shelf/more")
    mmmonkey.build_from(["c"], "shelf/more/c.mmk")
    assert left_out("shelf", overwrite=True) == ["shelf/more/c.mmk", "shelf/README.md"]
    with pytest.warns(UserWarning, match=r"more/c\.mmk"):
        mmmonkey.open("shelf")
    assert mmmonkey.open(["shelf", "shelf/more"]).count("c") == 1
    saved("shelf/story.txt", "text")
    with pytest.raises(mmmonkey.CollectionError, match="both indexes and other files"):
        texts("shelf")
    assert texts("shelf", exclude=["*.mmk", "README*"]) == ["text"]


def test_a_folder_of_texts_may_hold_its_indexes():
    saved("data/a.txt", "text")
    for name in "a.mmk", "a.mmk", "b.mmk", "b.mmk":
        assert mmmonkey.build("data", f"data/{name}").tokens == 4


def test_a_forgotten_target_replaces_no_index(shelf, run):
    before = Path(shelf[-1]).read_bytes()
    for inputs in shelf, ["shelf/README.md", *shelf]:
        assert "--overwrite" in run("build", *inputs, status=2).stderr
    assert Path(shelf[-1]).read_bytes() == before
    mmmonkey.build(shelf[0], "all.mmk")
    assert mmmonkey.build(shelf, "all.mmk", overwrite=True).documents == 2


def test_a_merge_is_not_counted_with_its_parts(shelf):
    mmmonkey.build(shelf, "shelf/all.mmk")
    with pytest.raises(mmmonkey.CollectionError, match="twice"):
        mmmonkey.open("shelf")
