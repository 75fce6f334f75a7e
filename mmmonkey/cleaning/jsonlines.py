"""The cleaned corpus as JSON Lines."""

import json
from codecs import getincrementaldecoder
from collections.abc import Iterable, Iterator

from ..errors import UsageError
from ..index.streaming import Window
from ..sources.formats import FORMAT_BY_SUFFIX
from ..sources.records import RECORD_LIMIT
from ..storage.guard import Kind
from ..storage.packed import opens_unpacked_with, replacing_packed
from ._lines import decimals, json_lines
from .output import Output, ids_of, text_of, was_given_as_ids

ENDINGS = (*(ending for ending, form in FORMAT_BY_SUFFIX.items() if form == "jsonl"), ".json")
JSON_LINES = Kind(
    "a corpus in JSON Lines",
    ENDINGS,
    opens_unpacked_with(rb'(\xef\xbb\xbf)?\s*\{[ \t]*"'),
    packs=True,
)
CONTINUATIONS = bytes(range(0x80, 0xC0))


def write_json_lines(output: Output) -> None:
    contents, as_ids = output.contents, was_given_as_ids(output.contents)
    opening = json.dumps(output.field).encode() + (b":[" if as_ids else b':"')
    closing = b"]}\n" if as_ids else b'"}\n'

    def lines(window: Window) -> bytes:
        if as_ids:
            data, starts, ends = decimals(*ids_of(contents, window), window.is_continued)
        else:
            data, starts, ends, _ = text_of(contents, window)
        shape = opening, closing, window.is_continued, window.is_unfinished
        return json_lines(data, starts, ends, window.metadata(), *shape)

    pieces = _short_enough(output.each(lines))
    if contents.rules.traits.is_raw or not (as_ids or contents.is_as_given):
        pieces = _in_utf8(pieces)
    with replacing_packed(output.target, JSON_LINES, output.sources) as file:
        for piece in pieces:
            file.write(piece)


def _short_enough(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """A long line is made of whole pieces."""
    characters = 0
    for piece in pieces:
        if characters or not piece.endswith(b"\n"):
            characters += len(piece if piece.isascii() else piece.translate(None, CONTINUATIONS))
        if characters > RECORD_LIMIT:
            raise UsageError(
                f"A document is longer than the {RECORD_LIMIT:,} characters that a line of JSON may"
                " have; write a .mmk, or index the corpus as shorter documents."
            )
        characters = 0 if piece.endswith(b"\n") else characters
        yield piece


def _in_utf8(pieces: Iterable[bytes]) -> Iterator[bytes]:
    decoder = getincrementaldecoder("utf-8")()
    for piece in pieces:
        try:
            decoder.decode(piece)
        except UnicodeError:
            raise UsageError(
                "A document has bytes that are not UTF-8, which JSON cannot hold; write Parquet or"
                " a .mmk."
            ) from None
        yield piece
