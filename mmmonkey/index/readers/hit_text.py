"""Making the `Hit` objects of one file in batches, with their text and context."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...support._pages import is_cold
from ...support.arrays import Array
from ...support.failures import parsing
from ...text.units import Codec
from .file_reader import ORIGINAL_TEXT, FileReader
from .results import Hit

Excerpt = tuple[str, str, str, int | None, int | None]  # a hit's text fields and offsets


def hits_in(member: FileReader, positions: Array, lengths: Array, width: int) -> list[Hit]:
    """Return a hit for each position, with `width` tokens of context. Positions must ascend."""
    if len(positions) > 1 and is_cold():
        member.lookup.tokens.ask_for(positions.tolist())
    documents, rows = _places(member, positions, lengths)
    firsts = rows[:, 2]
    lines = member.lookup.arrays["document_lines"].take(documents).astype(np.uint64)
    if (breaks := member.lookup.arrays.get("line_breaks")) is not None:
        before = breaks.searchsorted(firsts.astype(breaks.dtype))
        lines += (breaks.searchsorted(positions.astype(breaks.dtype), "right") - before).view("u8")
    columns = (documents + member.first_document, lines, positions - firsts)
    each: Iterator[Any] = zip(
        *(column.tolist() for column in columns),
        *member.labels(documents.tolist()),
        _excerpts(member, rows, min(width, member.tokens)),
        strict=True,
    )
    new = tuple.__new__  # twice as fast as a named tuple's own constructor
    return [
        new(Hit, (document, source, line, start, left, match, right, metadata, begins, ends))
        for document, line, start, source, metadata, (left, match, right, begins, ends) in each
    ]


def _places(member: FileReader, positions: Array, lengths: Array) -> tuple[Array, Array]:
    """Return each hit's document, and a row: its start and end, then its document's."""
    documents, starts = member.documents_at(positions), member.lookup.document_starts.view(np.int64)
    firsts, lasts = starts.take(documents), starts.take(documents + 1) - 1
    is_inside = (firsts >= 0) & (firsts <= positions) & (positions <= lasts)
    if not is_inside.all() or lasts.max() >= member.tokens + member.documents:
        raise member.damage()
    ends = np.minimum(positions + lengths, lasts)
    return documents, np.column_stack([positions, ends, firsts, lasts])


def _excerpts(member: FileReader, rows: Array, width: int) -> list[Excerpt]:
    def spelled(start: int, end: int, first: int, last: int) -> Excerpt:
        left = max(start - width, first)
        symbols = member.lookup.tokens[left : min(end + width, last)]
        return *_in_context(member.codec, symbols, start - left, end - left), None, None

    if member.originals is None:
        return [spelled(*row) for row in rows.tolist()]
    with parsing(member.file.path, ORIGINAL_TEXT):
        found = member.originals.speller().excerpts(rows, width)
    return [excerpt or spelled(*rows[i].tolist()) for i, excerpt in enumerate(found)]


def _in_context(codec: Codec, symbols: Array, start: int, end: int) -> tuple[str, str, str]:
    """Decode the left context, the match and the right context, so that they concatenate."""
    if not codec.rules.traits.takes_text:
        ids = codec.names(symbols)
        return " ".join([*ids[:start], ""]), " ".join(ids[start:end]), " ".join(["", *ids[end:]])
    left, match, whole = map(codec.text, (symbols[:start], symbols[start:end], symbols))
    gap = whole[len(left) : len(left) + 1] if not whole.startswith(left + match) else ""
    if whole.startswith(left + gap + match):
        return left + gap, match, whole[len(left + gap + match) :]
    return left, match, codec.text(symbols[end:])
