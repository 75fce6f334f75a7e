"""The information that is needed to restore a record from its metadata and its text.

A file's *header* holds what all its records share, and a record's *shape* holds the rest. Both are
JSON objects, which formats/README.md describes.
"""

import codecs
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..text.batch import BETWEEN_FIELDS
from ..text.rules import Rules
from .field_paths import put_back
from .json_text import exact_json

Header = dict[str, Any]
Shape = dict[str, Any]
# One value of a text field: null, or its number of line feeds, its kind and its trailing text.
FieldPiece = int | list[Any] | None

ABSENT = -1  # replaces the count of line feeds for a value that has nothing to index
TEXT, IDS, BYTES, NUMBER = "text", "ids", "bytes", "number"  # the kinds; any other is an encoding
JSON_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?|-?Infinity|NaN|true|false")
MIXED = b'{"fields":null}'  # the shape of a record with both text and ids
WITH_MARK = b'{"mark":true}'  # the shape of a text file that starts with a byte-order mark
CODECS: dict[str, list[str | None]] = {
    "parquet": ["none", "snappy", "gzip", "brotli", "lz4", "zstd"],
    "arrow": [None, "lz4", "zstd"],
}


def header_of(form: str, documents: str, **more: Any) -> bytes:
    return exact_json({"format": form, "documents": documents, **more})


def text_header(rules: Rules, encoding: str) -> bytes:
    """Return the header of a text file. A file of raw bytes has no encoding."""
    name = None if rules.traits.is_raw else codecs.lookup(encoding).name
    return header_of("text", rules.cuts_at, encoding=name)


def check_header(header: Header) -> None:
    """Raise a built-in exception if a stored header could not be used to start a file."""
    "".encode(header.get("encoding") or "utf-8")
    if "columns" in header:
        header["head"].encode()
    if header.get("codec") not in CODECS.get(header.get("format", ""), [None]):
        raise ValueError("its codec is unknown")


def shape_of(fields: list[Any], exact: bytes, note: bytes) -> bytes:
    """Encode a shape. `fields` has each path's holes and pieces; the others are JSON, or empty."""
    more = (b',"exact":' + exact if exact else b"") + (b',"note":' + note if note else b"")
    return b'{"fields":%b%b}' % (exact_json(fields), more)


@lru_cache(1 << 10)
def usual_shape(key: str, position: int, note: bytes = b"", exact: bytes = b"") -> bytes:
    """Return the shape of a record whose text is one top-level string."""
    return shape_of([[{key: [position, 0]}, [0]]], exact, note)


def framing(note: bytes = b"") -> bytes:
    """Return the shape of a part of a file outside its records, such as an enclosing object."""
    return b'{"note":%b}' % note if note else b"{}"


def usual_place(shape: Shape) -> tuple[str, int] | None:
    """Return the key and the position if `usual_shape` made this shape, or else None."""
    match shape:
        case {"fields": [[dict(holes), [0]]]} if "exact" not in shape:
            [(key, hole)] = holes.items()
            return (key, hole[0]) if hole[1] == 0 else None
    return None


def piece_of(line_feeds: int, kind: str, tail: str) -> FieldPiece:
    return line_feeds if kind == TEXT and not tail else [line_feeds, kind, tail]


def piece_spans(
    header: Header, shape: Shape, text: bytes, start: int, end: int
) -> list[tuple[int, int]]:
    """Return the byte range of each piece of a record, whose text runs from `start` to `end`."""
    counts = [count for count, *_ in _pieces(shape) if count != ABSENT]
    spans, between = [], 1 if header.get(IDS) else len(BETWEEN_FIELDS)
    for count in counts[:-1]:
        stop = start - 1
        for _ in range(count + 1):
            stop = text.index(b"\n", stop + 1, end)
        spans.append((start, stop))
        start = stop + between
    return [*spans, (start, end)]


def with_texts(shape: Shape, texts: list[bytes]) -> bytes:
    """Return the shape with its line counts updated for new texts of its pieces."""
    counts = iter([*(text.count(b"\n") for text in texts[:-1]), 0])

    def recounted(piece: FieldPiece) -> FieldPiece:
        if piece is None or (parts := _in_full(piece))[0] == ABSENT:
            return piece
        return piece_of(next(counts), *parts[1:])

    fields = [[holes, list(map(recounted, pieces))] for holes, pieces in shape["fields"]]
    return exact_json(shape | {"fields": fields})


def restored(header: Header, shape: Shape, metadata: bytes, text: bytes) -> dict[str, Any]:
    """Rebuild a record. Stored bytes that are malformed raise a built-in exception."""
    texts = (text[start:end] for start, end in piece_spans(header, shape, text, 0, len(text)))
    fields = [
        (holes, [_value(header, piece, texts) for piece in pieces])
        for holes, pieces in shape["fields"]
    ]
    record: dict[str, Any] = json.loads(metadata or b"{}") | shape.get("exact", {})
    for holes, values in reversed(fields):
        record = put_back(record, holes, values[::-1])
    return record


def ids_in(text: bytes, separator: int | None) -> list[int]:
    """Parse ids written as decimals with commas between. A line feed stands for the separator."""
    numbers = text.replace(b"\n", b",%d," % (separator or 0)).split(b",")
    return list(map(int, filter(None, numbers)))


def _pieces(shape: Shape) -> Iterator[list[Any]]:
    each = (piece for _, pieces in shape.get("fields", ()) for piece in pieces)
    return (_in_full(piece) for piece in each if piece is not None)


def _in_full(piece: int | list[Any]) -> list[Any]:
    return [piece, TEXT, ""] if isinstance(piece, int) else piece


def _value(header: Header, piece: FieldPiece, texts: Iterator[bytes]) -> Any:
    if piece is None:
        return None
    count, kind, tail = _in_full(piece)
    text = b"" if count == ABSENT else next(texts)
    if kind == IDS:
        return ids_in(text, header.get("separator"))
    if kind == BYTES:
        return text
    whole = text.decode() + tail
    if kind == NUMBER:  # a cut may have left part of a number, or nothing
        return json.loads(whole) if JSON_NUMBER.fullmatch(whole) else None
    return whole if kind == TEXT else whole.encode(kind, "replace")
