"""Writing JSON Lines. A line that was read from such a file is copied byte for byte."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...errors import UsageError
from ...sources.json_lines_reader import Lines
from ...sources.record_reader import RECORD_LIMIT
from ...sources.record_shapes import usual_place
from ...text._characters import is_utf8
from ..block import Block, parsed
from ._json_line_writer import json_lines, whole_lines
from .record_writer import RecordWriter, Style, as_records

LAST = 2**62  # a position after all of a record's fields
STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
LINE_ENDS = re.compile("[\x85\u2028\u2029]")  # some readers split lines at these


class JsonLinesWriter(RecordWriter):
    @classmethod
    def render(cls, block: Block, style: Style) -> bytes | memoryview:
        if block.is_loose:
            return _loose_lines(block, style.field())
        if style.new_name is None and block.header["format"] == "jsonl" and len(block.records.raw):
            return _copied(block)
        if style.new_name is None and (lines := _usual_lines(block)) is not None:
            return lines
        return b"".join([as_json(record) + b"\n" for record in as_records(block, style)])


def as_json(value: Any) -> bytes:
    text = _encode(value)
    if not text.isascii():
        text = LINE_ENDS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return text.encode(errors="backslashreplace")  # this writes a lone surrogate as JSON does


def _as_text(data: bytes) -> str:
    _check_utf8(data)
    return data.decode()


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode


def _check_utf8(data: bytes) -> None:
    if not is_utf8(data):
        raise UsageError(
            "A document has bytes that are not UTF-8, which JSON cannot hold; write Parquet or"
            " a .mmk."
        )


def _copied(block: Block) -> bytes | memoryview:
    raw, cut = block.records.raw, np.flatnonzero(block.records.is_cut)
    if isinstance(raw, Lines):
        return whole_lines(raw.text, raw.places, block.text, *block.records[:3])
    lines = [line and line.encode() for line in raw]
    for number, record in zip(cut.tolist(), block.values(cut), strict=True):
        lines[number] = _spliced(lines[number].decode(), record)
    return b"".join([line + b"\n" for line in lines if line])


def _spliced(line: str, record: dict[str, Any]) -> bytes:
    """Replace the strings of a line that have changed, and leave the rest as it was written."""
    spans, strings = [found.span() for found in STRING.finditer(line)], list(_strings(record))
    if len(spans) != len(strings):  # the line has a duplicate key
        return as_json(record)
    parts, done = list[bytes](), 0
    for (start, end), string in zip(spans, strings, strict=True):
        if line[start + 1 : end - 1] != string and json.loads(line[start:end]) != string:
            parts += line[done:start].encode(), as_json(string)
            done = end
    return b"".join([*parts, line[done:].encode()])


def _strings(value: Any) -> Iterator[str]:
    """Yield every string of a value, keys included, in the order in which JSON writes them."""
    waiting = [value]
    while waiting:
        if isinstance(value := waiting.pop(), str):
            yield value
        elif isinstance(value, dict):
            waiting += (each for pair in reversed(value.items()) for each in reversed(pair))
        elif isinstance(value, list):
            waiting += reversed(value)


def _usual_lines(block: Block) -> bytes | None:
    """Render the fast way if each record's text is one top-level string; or else return None."""
    records = block.records
    places = {shape: usual_place(parsed(shape)) for shape in set(records.shapes)}
    positions = {shape: place[1] for shape, place in places.items() if place}
    keys = {place[0] for place in places.values() if place}
    if len(positions) < len(places) or len(keys) != 1:
        return None
    each = np.fromiter(map(positions.__getitem__, records.shapes), np.int64, len(records.shapes))
    spans = np.frombuffer(block.text, np.uint8), records.starts, records.ends
    return json_lines(*spans, block.metadata_of_records(), each, as_json(keys.pop()) + b':"', b'"')


def _loose_lines(block: Block, field: str) -> bytes:
    rest = block.without(block.documents.is_framing)
    data, starts, ends, _ = rest.given
    for start, end in np.column_stack([starts, ends])[ends - starts > RECORD_LIMIT].tolist():
        if len(rest.text[start:end].decode(errors="replace")) > RECORD_LIMIT:
            raise UsageError(
                f"A document is longer than the {RECORD_LIMIT:,} characters that a line of JSON may"
                " have; write a .mmk, or cut the corpus into shorter documents."
            )
    opening, closing = (b":[", b"]") if rest.header.get("ids") else (b':"', b'"')
    labels, last = list(rest.documents.metadata), np.full(len(rest), LAST)
    lines = json_lines(data, starts, ends, labels, last, as_json(field) + opening, closing)
    _check_utf8(lines)
    return lines
