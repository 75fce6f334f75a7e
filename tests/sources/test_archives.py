"""Packed files and archives."""

import bz2
import gzip
import io
import lzma
import os
import random
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
import zstandard
from saving import documents, saved, texts

import mmmonkey

PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstandard.ZstdCompressor(write_checksum=True).compress,
}
ARCHIVES = ["a.tar", "a.tar.gz", "a.tgz", "a.tar.xz", "A.ZIP"]


def archive(name, files):
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as file:
            for path, content in files.items():
                file.writestr(path, content)
    else:
        packing = {".gz": "gz", ".tgz": "gz", ".xz": "xz"}.get(Path(name).suffix, "")
        with tarfile.open(name, f"w:{packing}") as file:
            for path, content in files.items():
                info = tarfile.TarInfo(f"./{path}")
                info.size = len(content)
                file.addfile(info, io.BytesIO(content))
    return name


@pytest.mark.parametrize("packing", PACKERS)
def test_a_damaged_later_stream_is_never_the_end(packing):
    first, second = PACKERS[packing](b"rain, "), PACKERS[packing](b"then sleet")
    name = f"a.txt.{packing}"
    assert texts(saved(name, first + second)) == ["rain, then sleet"]
    for place in range(0, len(second), 3):
        damaged = bytearray(second)
        damaged[place] ^= 4
        try:
            assert texts(saved(name, first + damaged)) == ["rain, then sleet"]
        except mmmonkey.InputError as error:
            assert "damaged archive" in str(error)


@pytest.mark.parametrize("block", [3, 999])
def test_padding_between_xz_streams(monkeypatch, block):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    hail, snow = lzma.compress(b"hail "), lzma.compress(b"snow")
    assert texts(saved("a.xz", hail + bytes(8) + snow + bytes(4))) == ["hail snow"]
    with pytest.raises(mmmonkey.InputError, match="damaged"):
        texts(saved("a.xz", hail + bytes(3) + snow))


def test_a_text_that_starts_as_bzip2_does():
    assert texts(saved("a.txt", "BZh9 is how they start")) == ["BZh9 is how they start"]


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_is_the_folder_that_it_holds(name):
    table = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"text": ["in a column"]}), table)
    files = {
        ".hidden": b"no",
        "a.jsonl.gz": gzip.compress(b'{"text": "packed twice", "n": 1}'),
        "b/c.parquet": table.getvalue(),
        "b/inner.zip": Path(archive("inner.zip", {"x.txt": b"no"})).read_bytes(),
        "b/é.txt": b"plain",
        "drafts/d.txt": b"no",
        "e.gif": b"GIF89a\1\0\1\0\x80\0\0",
    }
    assert documents(archive(name, files), exclude="drafts") == [
        ("packed twice", f"{name}/a.jsonl.gz", 1, {"n": 1}),
        ("in a column", f"{name}/b/c.parquet", 1, {}),
        ("plain", f"{name}/b/é.txt", 1, {}),
    ]
    assert [file[:2] for file in mmmonkey.build(name, "out.mmk").left_out] == [
        (f"{name}/b/inner.zip", "is an archive inside an archive"),
        (f"{name}/e.gif", "is not text"),
    ]


@pytest.mark.parametrize("name", ["a.tar.gz", "a.zip"])
def test_an_archive_in_a_folder_or_with_no_extension(name):
    content = Path(archive(name, {"a.txt": b"inside"})).read_bytes()
    saved(f"folder/{name}", content)
    assert texts("folder") == texts(saved("download", content)) == ["inside"]


def test_arrays_in_an_archive():
    np.save("ids.npy", [[4, 5], [6, 7]])
    found = texts(archive("a.tgz", {"ids.npy": Path("ids.npy").read_bytes(), "README": b"Ids"}))
    assert [ids.tolist() for ids in found] == [[4, 5], [6, 7]]


def test_a_tar_that_is_cut_or_damaged():
    whole = Path(archive("a.tar", {"a.txt": b"one", "b.txt": b"two"})).read_bytes()
    damaged = whole[:1030] + b"?" + whole[1031:]
    for content in damaged, *(whole[:end] for end in (0, 300, 513, 1024, 1100, 1537, 2048)):
        with pytest.raises(mmmonkey.InputError, match="truncated or damaged"):
            texts(saved("a.tar", content))


def test_a_zip_that_is_cut_or_damaged():
    text = random.Random(0).randbytes(9000).hex().encode()
    whole = Path(archive("a.zip", {"a.txt": text})).read_bytes()
    for content in whole[:-30], whole[:8000] + b"??" + whole[8002:]:
        with pytest.raises(mmmonkey.InputError, match="truncated or damaged"):
            texts(saved("a.zip", content))


def test_joined_tars_and_their_links():
    first = Path(archive("1.tar", {"a.txt": b"old", "b.txt": b"kept"})).read_bytes()
    os.symlink("a.txt", "link.txt")
    with tarfile.open("2.tar", "w") as file:
        file.add(saved("a.txt", "new"))
        file.add("link.txt")
    assert texts(saved("a.tar", first + Path("2.tar").read_bytes())) == ["kept", "new"]
    left_out = mmmonkey.build("a.tar", "out.mmk").left_out
    assert [file.reason for file in left_out] == ["is an older copy", "is a link"]


def test_a_packed_tar_is_unpacked_twice_however_many_files_it_has(monkeypatch):
    name = archive("a.tar.xz", {f"{-n}.txt": b"x" * 5000 for n in range(200)})
    unpacked, usual = [], lzma.LZMADecompressor

    class Counting:
        def __init__(self):
            self.inner = usual()

        def decompress(self, *arguments):
            unpacked.append(len(block := self.inner.decompress(*arguments)))
            return block

        def __getattr__(self, name):
            return getattr(self.inner, name)

    monkeypatch.setattr(lzma, "LZMADecompressor", Counting)
    assert mmmonkey.build(name, "out.mmk").documents == 200
    assert sum(unpacked) < 3 * 200 * 5632


def test_a_spreadsheet_is_not_an_archive():
    os.rename(archive("a.zip", {"xl/workbook.xml": b"<workbook/>"}), "a.xlsx")
    with pytest.raises(mmmonkey.InputError, match="save a spreadsheet"):
        texts("a.xlsx", errors="replace")


def test_an_archive_on_standard_input(run):
    with open(archive("a.tgz", {"a.txt": b"text"}), "rb") as file:
        assert "give its name" in run("build", "-", "a.mmk", stdin=file, status=1).stderr


@pytest.mark.parametrize("name", ["a.zip.gz", "a.zip.xz", "a.gz"])
def test_a_zip_that_is_packed_again_is_not_called_damaged(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "some text")
    Path(name).write_bytes(PACKERS[name[-2:]](data.getvalue()))
    with pytest.raises(mmmonkey.InputError, match="is a zip that is packed again"):
        mmmonkey.build(name, "a.mmk")
