"""Deleting ranges of bytes from a text."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..support.arrays import Array

Range = tuple[int, int]

# The separator that follows each kind of passage, and is deleted with it.
ENDINGS = {
    "line": re.compile(rb"\r\n?|\n|"),
    "paragraph": re.compile(rb"\s*[\r\n]|"),
    "space": re.compile(rb"\s*"),
}


class Deletions:
    def __init__(self, ranges: Sequence[Range]) -> None:
        """Merge the ranges to delete, which may overlap and come in any order."""
        starts, ends = np.array([(0, 0), *sorted(ranges)], np.int64).T
        self._ends = np.maximum.accumulate(ends)
        self._starts = np.maximum(starts, np.append(0, self._ends[:-1]))
        self._totals = np.cumsum(self._ends - self._starts)

    def applied(self, text: bytes) -> bytes:
        kept = zip(self._ends.tolist(), [*self._starts[1:].tolist(), len(text)], strict=True)
        return b"".join([text[start:end] for start, end in kept])

    def moved(self, places: Array) -> Array:
        """Map offsets in the old text to offsets in the text after the deletions."""
        last = self._starts.searchsorted(places, "right") - 1
        return np.asarray(np.maximum(places, self._ends[last]) - self._totals[last])


def within(spans: Sequence[Range], low: int, high: int) -> Iterator[Range]:
    clipped = ((max(start, low), min(end, high)) for start, end in spans)
    return ((start, end) for start, end in clipped if start < end)


def without_passages(
    text: bytes,
    passages: Sequence[Range],
    fields: Sequence[Range],
    kind: str,
    *,
    is_open: bool = False,
) -> Iterator[Range]:
    """Yield the ranges to delete so that sorted lines, paragraphs or words leave no gap.

    Each passage takes the separator after it. One that ends its field takes the separator before it
    instead, unless the field `is_open`, that is, a piece of a file that may continue.
    """
    for low, high in fields:
        first = last = -1
        for start, end in within(passages, low, high):
            if start > last:
                yield from [(first, last)] if first >= 0 else ()
                first = start
            last = ENDINGS[kind].match(text, end, high).end()  # type: ignore[union-attr]
            if end == high and not is_open:
                first = _before_separator(text, low, first, kind)
        yield from [(first, last)] if first >= 0 else ()


def _before_separator(text: bytes, low: int, at: int, kind: str) -> int:
    if kind == "line":
        return at - text.endswith((b"\r", b"\n"), low, at) - text.endswith(b"\r\n", low, at)
    separator = text[low + len(text[low:at].rstrip()) : at]
    return at - len(separator.lstrip(b" \t") if kind == "paragraph" else separator)
