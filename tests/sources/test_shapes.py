"""Records and files of less usual shapes, which give their text and come back as they were."""

import io
import json
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from saving import documents, saved, texts

import mmmonkey

PICTURE = {"type": "image_url", "image_url": {"url": "x"}}


@pytest.mark.parametrize(
    ("tree", "field", "expected"),
    [
        (
            {"7": {"q": "a"}, "v": 1, "9": {"key": 0, "q": "b"}},
            "*.q",
            [("a", {"key": "7"}), ("b", {"key.1": "9", "key": 0})],
        ),
        (
            {"n": 2, "all": {"x": "a", "y": "b"}, "z": {}},
            "all.*",
            [("a", {"key": "x"}), ("b", {"key": "y"})],
        ),
        (
            [{"by": {"en": {"t": "a"}, "n": 1, "fr": {"t": "b", "k": 2}}}],
            "by.*.t",
            [("a\n\nb", {"by": {"n": 1, "fr": {"k": 2}}})],
        ),
        (
            {"m": [{"text": "a"}, {"text": ["by the ", {"type": "bold", "text": "old"}, " pier"]}]},
            "m.text",
            [("a", {}), ("by the old pier", {"text": [None, {"type": "bold"}, None]})],
        ),
        (
            [{"m": [{"c": "a"}, {"c": [{"type": "text", "text": "b"}, PICTURE]}]}],
            "m.c",
            [("a\n\nb", {"m": [{}, {"c": [{"type": "text"}, PICTURE]}]})],
        ),
        ([{"c": [PICTURE]}, {"c": "a"}], "c", [("a", {})]),
        (
            [{"q": "Sum?", "a": 51.0}, {"q": 7, "a": True}],
            ["q", "a"],
            [("Sum?\n\n51.0", {}), ("7\n\ntrue", {})],
        ),
    ],
)
def test_they_give_their_text_and_come_back(tree, field, expected):
    found = documents(saved("a.json", json.dumps(tree)), field=field)
    assert [(document.text, document.metadata) for document in found] == expected
    mmmonkey.clean("a.json", "b.json", field=field)
    mmmonkey.clean("out.mmk", "c.json")
    for name in "b.json", "c.json":
        assert json.dumps(json.loads(Path(name).read_text())) == json.dumps(tree)


def test_keyed_records_are_told_the_field_that_reads_them_all():
    saved("a.json", json.dumps({"7": {"q": "a", "note": "c"}, "9": {"q": "b"}}))
    with pytest.raises(mmmonkey.InputError, match=r"from: '\*\.q', '7\.q'"):
        documents("a.json")


def test_a_takedown_reads_the_keys_of_records():
    saved("a.json", json.dumps({"Ida Moss": {"q": "a"}, "x": {"q": "b"}}))
    mmmonkey.clean("a.json", "b.json", field="*.q", drop_query="Ida Moss")
    assert json.loads(Path("b.json").read_text()) == {"x": {"q": "b"}}


def test_arrows_json_type_is_read_as_json_lines_are():
    turns = [
        [{"role": "u", "content": "a/é"}, {"content": "same\nb", "tool": {}}],
        [{"content": "same\nc"}],
    ]
    column = pa.array([list(map(json.dumps, each)) for each in turns]).cast(pa.list_(pa.json_()))
    pq.write_table(pa.table({"messages": column}), "a.parquet")
    saved("a.jsonl", "\n".join(json.dumps({"messages": each}) for each in turns))
    expected = [(d.text, d.metadata) for d in documents("a.jsonl", field="messages.content")]
    assert [
        (d.text, d.metadata) for d in documents("a.parquet", field="messages.content")
    ] == expected
    mmmonkey.clean("out.mmk", "b.parquet", cut_repeats=True, cut_length=4)
    [column] = (table := pq.read_table("b.parquet")).to_pydict().values()
    assert table.schema == pq.read_schema("a.parquet")
    assert [list(map(json.loads, each)) for each in column] == [turns[0], [{"content": "c"}]]
    with pytest.raises(mmmonkey.InputError, match=r"'messages\.content'"):
        texts("a.parquet", field="messages")


def test_tab_is_tsv_and_carriage_returns_end_records():
    assert texts(saved("a.tab", "n\ttext\n1\ta, b\n")) == ["a, b"]
    assert texts(saved("a.jsonl", '{"text": "a"}\r{"text": "b"}\r')) == ["a", "b"]
    with pytest.raises(mmmonkey.InputError, match="carriage returns alone"):
        texts(saved("a.jsonl", '{"text": "a"}\n{"text": "b"}\r{"text": "c"}'))


@pytest.mark.parametrize(
    ("encoding", "text"), [("iso-2022-kr", "가 나 " * 9 + "다"), ("iso-2022-jp", "山")]
)
def test_iso_2022_is_read_only_by_name(encoding, text):
    assert texts(saved("a.txt", text.encode(encoding)), encoding=encoding) == [text]
    with pytest.raises(mmmonkey.InputError, match="encoding="):
        texts("a.txt")
    assert texts(saved("log.txt", "\x1b[1ma\x1b(B")) == ["\x1b[1ma\x1b(B"]


def test_rich_text_is_refused():
    with pytest.raises(mmmonkey.InputError, match="save a spreadsheet or a document as"):
        texts(saved("a.rtf", r"{\rtf1\ansi A {\b ferry}.}"))


def zipped(*names):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "text")
    return bytearray(data.getvalue())


def test_a_zip_loses_no_member_without_a_word():
    short = zipped("a", "b", "c")
    short[short.index(b"PK\1\2") + 33] = 0x40  # the first entry's comment swallows the others
    for data in short, zipped("a") + zipped("b"):
        with pytest.raises(mmmonkey.InputError, match="truncated or damaged"):
            texts(saved("a.zip", bytes(data)))


def test_a_wide_zip_and_names_in_utf8_that_do_not_say_so(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)
    data = bytes(zipped("XXXt", "YYYu")).replace(b"XXX", "éa".encode()).replace(b"YYY", b"\x82ab")
    assert b"PK\6\6" in data
    found = documents(saved("a.zip", data))
    assert [document.source for document in found] == ["a.zip/éabu", "a.zip/éat"]
