"""The golden file, and each way for a file to be malformed."""

import io
import json
import os
import struct
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

import forge
import numpy as np
import pytest
import zstandard

import mmmonkey

FORMATS = Path(__file__).parents[2] / "formats"
GOLDEN = (FORMATS / "v2.mmk").read_bytes()


def opened(data):
    Path("test.mmk").unlink(missing_ok=True)
    Path("test.mmk").write_bytes(data)
    return mmmonkey.open("test.mmk")


def test_the_golden_file_follows_the_specification():
    sections, settings = forge.read(GOLDEN)
    assert forge.write(sections, settings) == GOLDEN
    assert settings == {
        "unit": "char",
        "documents": "file",
        "lowercase": "0",
        "verbatim": "0",
        "spaces": "keep",
        "glyphs": "",
        "punctuation": "keep",
        "edition": "2",
        "order": "4",
        "symbols": "3",
        "vocabulary": "3",
        "longest_document": "11",
    }
    letters = ["$", *map(chr, sections[0, "values"])]
    text = "".join(letters[symbol] for symbol in sections[0, "tokens"])
    assert text == "ABABABABABC$CAB$" + "$" * 8
    column = {name: array.tolist() for (_, name), array in sections.items()}
    assert column["document_starts"] == [0, 12, 16]
    assert column["document_lines"] == [1, 2]
    assert column["stretch"] == [0, 16]

    packed = int.from_bytes(bytes(column["suffixes"]), "little")
    positions = [packed >> 4 * row & 15 for row in range(14)]
    assert len(column["suffixes"]) == 7 + 8 and not packed >> 4 * 14
    rows = [text[position:].split("$")[0] for position in positions]
    assert rows == sorted(word[i:] for word in ("ABABABABABC", "CAB") for i in range(len(word)))
    shared = [sum(a[:n] == b[:n] for n in range(1, len(b) + 1)) for a, b in pairwise(["", *rows])]
    ended = [0 < n == len(above) for n, above in zip(shared, ["", *rows], strict=False)]
    assert column["shared"] == [n + 128 * end for n, end in zip(shared, ended, strict=True)]
    assert column["floors"] == [shared[positions.index(0)]]
    signed = [0, 4, -1, -2, -3, 0, 0, 4, -1, -2, -3, 0, 0, 0]
    assert column["signed"] == [
        sum((n * sign > 0) << i for i, n in enumerate(signed)) for sign in (1, -1)
    ]
    assert [row.count for row in opened(GOLDEN).concordance()] == signed
    assert column["large"] == []
    assert column["first_rows"] == [0, 0, 6, 12, 14]
    assert column["keys"] == [letters.index("B") << 62]


@pytest.mark.parametrize("version", [1, 2])
def test_the_golden_file_opens_whole(version):
    index = mmmonkey.open(FORMATS / f"v{version}.mmk")
    assert index.info.format_version == version
    mmmonkey.verify(index, deep=True)
    assert index.count_many(["AB", "BC", "CC"]).tolist() == [6, 1, 0]
    assert index.document(0) == ("ABABABABABC", "v1.jsonl", 1, {"lesson": 1})
    assert index.document(1) == ("CAB", "v1.jsonl", 2, {})


def test_the_golden_file_of_subwords_in_parts_opens_whole():
    index, text = mmmonkey.open(FORMATS / "v2-subwords.mmk"), (FORMATS / "v1-words.txt")
    lines = text.read_text("utf-8").splitlines()
    assert index.info.parts > 1
    mmmonkey.verify(index, deep=True)
    assert [index.document(number).text for number in range(index.info.documents)] == lines
    for query in "miller", "the", "李子", "ll":
        assert index.count(query) == sum(line.count(query) for line in lines)


def test_the_golden_file_of_edition_3_knows_its_words_and_its_parent():
    mmmonkey.verify(index := mmmonkey.open(FORMATS / "v2-edition3.mmk"), deep=True)
    tokens = "l' eau d' hugo 's office , izmir 🇳🇴 👩\u200d🚒 l ' can't"
    assert sorted(index.next("").tokens) == sorted(tokens.split())
    assert index.count("l'eau d’Hugo's oﬃce, İzmir 🇳🇴👩\u200d🚒") == 1
    options = {"unit": "word", "lowercase": True, "documents": "line"}
    mmmonkey.build(FORMATS / "v2-edition3.txt", "parent.mmk", **options)
    sections, _ = forge.read(Path("parent.mmk").read_bytes())
    names = "tokens", "spellings", "document_lines", "sources", "metadata"
    checksums = b"".join(sha256(sections[0, name]).digest()[:16] for name in names)
    mmmonkey.clean("parent.mmk", "child.mmk", drop="document=1")
    assert (
        forge.read(Path("child.mmk").read_bytes())[1]["made_from"]
        == sha256(checksums).hexdigest()[:16]
    )
    assert forge.read((FORMATS / "v2-edition3.mmk").read_bytes())[1].keys() > {
        "corpus",
        "made_from",
    }


def test_the_outline_follows_the_specification():
    sections, _ = forge.read((FORMATS / "v2-records.mmk").read_bytes())
    assert sections[0, "outline_frames"].tolist() == [len(sections[0, "outline"])]
    _, *files = zstandard.decompress(bytes(sections[0, "outline"])).split(b"\xfa")
    (header, chat), (table_header, table) = (file.split(b"\xfd", 1) for file in files)
    shared = {"documents": "line", "fields": ["chat.says"], "encoding": "utf-8"}
    assert json.loads(header) == {"format": "jsonl", **shared}
    columns = {"head": "id,chat.says\r\n", "columns": ["id", "chat.says"], "between": ","}
    assert json.loads(table_header) == {"format": "csv", **shared, **columns}
    (head, text), (blank_head, blank) = (each.split(b"\xfd") for each in chat.split(b"\xfe")[1:])
    holes = {"chat": [1, [{"says": [0, 0]}, {"says": [1, 0]}]]}
    shape = json.loads(head, parse_constant=str)
    assert shape == {"fields": [[holes, [1, 0]]], "exact": {"score": "NaN"}}
    assert (text, blank) == (b"\xff\n\xff\n\n\xfb?!\xfc", b"")
    _, place, metadata = map(json.loads, blank_head.split(b"\n"))
    assert (place, metadata) == (["v2-records/chat.jsonl", 2], {"id": 2})
    assert json.loads(table.split(b"\xfe")[-1].split(b"\xfd")[0])["note"] == ["01", "\r\n"]


def test_the_golden_file_of_records_gives_them_back():
    mmmonkey.verify(index := mmmonkey.open(FORMATS / "v2-records.mmk"), deep=True)
    mmmonkey.clean(index, "out/")
    for name, read in ("chat.jsonl", lambda data: data.replace(b" ", b"")), ("table.csv", bytes):
        given = (FORMATS / "v2-records" / name).read_bytes()
        assert Path("out", name).read_bytes() == read(given)


def test_deep_verify_finds_an_outline_that_lacks_a_document():
    sections, settings = forge.read((FORMATS / "v2-records.mmk").read_bytes())
    frame = zstandard.compress(zstandard.decompress(bytes(sections[0, "outline"]))[:-1])
    sections[0, "outline"] = np.frombuffer(frame, "u1")
    sections[0, "outline_frames"][0] = len(frame)
    with pytest.raises(mmmonkey.DamagedIndexError, match="outline"):
        mmmonkey.verify(opened(forge.write(sections, settings)), deep=True)


def test_a_build_still_writes_the_golden_file():
    mmmonkey.build(FORMATS / "v1.jsonl", "new.mmk", order=4)
    (new, settings), (old, old_settings) = (
        forge.read(Path("new.mmk").read_bytes()),
        forge.read(GOLDEN),
    )
    assert settings == old_settings | {"edition": "3"}
    assert [key for key in new if not key[1].startswith("outline")] == list(old)
    packed = "sources", "metadata", *forge.OPTIONAL  # these follow zstd's version
    for key in old.keys() - {(0, name) for name in packed}:
        np.testing.assert_array_equal(new[key], old[key], strict=True)


@pytest.mark.parametrize("data", [b"", b"plain text\n", b"\x89PNG\r\n\x1a\n" + bytes(99)])
def test_foreign(data):
    with pytest.raises(mmmonkey.ForeignFileError, match="not an mmmonkey index"):
        opened(data)


def test_a_named_pipe_is_foreign():
    os.mkfifo("pipe.mmk")
    with pytest.raises(mmmonkey.ForeignFileError):
        mmmonkey.open("pipe.mmk")


def test_missing():
    with pytest.raises(mmmonkey.FileError, match=r"nowhere\.mmk: No such file"):
        mmmonkey.open("nowhere.mmk")


def test_truncated_at_any_length():
    for length in range(1, len(GOLDEN)):
        with pytest.raises(mmmonkey.TruncatedIndexError, match="truncated"):
            opened(GOLDEN[:length])


def test_too_long():
    with pytest.raises(mmmonkey.DamagedIndexError, match="bytes instead of"):
        opened(GOLDEN + b"\0")


def test_newer_version():
    with pytest.raises(mmmonkey.NewerIndexError, match="version 3"):
        opened(forge.write(*forge.read(GOLDEN), version=3))


def test_unknown_sections_are_skipped_unless_required():
    sections, settings = forge.read(GOLDEN)
    sections[7, "future"], settings["future"] = np.arange(3, dtype="u4"), "yes"
    index = opened(forge.write(sections, settings, optional=["future"]))
    mmmonkey.verify(index, deep=True)
    assert index.count("AB") == 6
    with pytest.raises(mmmonkey.NewerIndexError, match="'future'"):
        opened(forge.write(sections, settings))


def test_unknown_unit():
    sections, settings = forge.read(GOLDEN)
    with pytest.raises(mmmonkey.NewerIndexError, match="'syllable'"):
        opened(forge.write(sections, settings | {"unit": "syllable"}))
    with pytest.raises(mmmonkey.NewerIndexError, match="'syllable'"):
        mmmonkey.build("test.mmk", "again.mmk")
    with pytest.raises(mmmonkey.NewerIndexError, match="newer text rules"):
        opened(forge.write(sections, settings | {"edition": "4"}))


def test_damaged_header_or_directory():
    directory = struct.unpack_from("<Q", GOLDEN, 24)[0]
    for place in [*range(12, 64), *range(directory, len(GOLDEN))]:
        with pytest.raises(mmmonkey.DamagedIndexError, match="damaged: its header"):
            opened(GOLDEN[:place] + bytes([GOLDEN[place] ^ 1]) + GOLDEN[place + 1 :])


def test_a_huge_directory_is_refused_unread():
    with open("huge.mmk", "wb") as file:
        file.write(GOLDEN[:12] + struct.pack("<IQQ", 1, 1 << 36, 64))
        file.truncate(1 << 36)
    with pytest.raises(mmmonkey.DamagedIndexError, match="header makes no sense"):
        mmmonkey.open("huge.mmk")


def test_verify_finds_any_changed_byte():
    for place, byte in enumerate(GOLDEN):
        with pytest.raises(mmmonkey.Error):
            mmmonkey.verify(opened(GOLDEN[:place] + bytes([byte ^ 0x10]) + GOLDEN[place + 1 :]))


@pytest.mark.parametrize("size", [10_000, 500], ids=["one part", "parts"])
def test_deep_verify_finds_wrong_rows_and_columns_under_right_checksums(room, size):
    room(size)
    mmmonkey.build_from(["a" * 140 + "bab", "abba", "ba"], "good.mmk", order=2)
    sections, settings = forge.read(Path("good.mmk").read_bytes())
    for key, column in sections.items():
        if key[0] == 0 and key[1] != "document_starts":
            continue
        for place in {*range(0, len(column), 9), *range(len(column))[-9:]}:
            changed, swapped = column.copy(), column.copy()
            changed[place] ^= 1
            swapped[[place - 1, place]] = column[[place, place - 1]]
            for wrong in (wrong for wrong in (changed, swapped) if (wrong != column).any()):
                with pytest.raises(mmmonkey.DamagedIndexError) as caught:
                    mmmonkey.verify(
                        opened(forge.write(sections | {key: wrong}, settings)), deep=True
                    )
                assert "checksum" not in str(caught.value)


def test_the_original_text_follows_the_specification():
    sections, _ = forge.read((FORMATS / "v2-words.mmk").read_bytes())
    column = {name: array.tolist() for (_, name), array in sections.items()}
    words = [bytes(column["spellings"][a:b]) for a, b in pairwise([0, *column["spelling_bounds"]])]
    symbols = column["tokens"][:-8]
    assert column["originals_frames"] == [8192, 128, 0, 0, 0, len(column["originals"])]
    frame = io.BytesIO(zstandard.decompress(bytes(column["originals"])))
    marks, codes = struct.unpack("<2i", frame.read(8)), frame.read(len(symbols))
    assert marks == (0, len(frame.getvalue()) - frame.tell())
    text = b""
    for symbol, code in zip(symbols, codes, strict=True):
        (gap, form), word = divmod(code, 8), words[symbol]
        text += frame.read(*frame.read(1)) if gap == 30 else {0: b"", 1: b" ", 5: b"\n"}[gap]
        if form == 3:
            kept, dropped, size = frame.read(3)
            text += word[:kept] + frame.read(size) + word[kept + dropped :]
        else:
            text += [word, word.capitalize(), word.upper()][form]
    assert text == (FORMATS / "v1-words.txt").read_bytes()
    assert mmmonkey.open(FORMATS / "v2-words.mmk").document(0).text == text.decode()
