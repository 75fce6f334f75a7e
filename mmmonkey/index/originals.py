"""The documents as they were given: all of them in order, and where their tokens lie."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..support.arrays import Array
from ..support.threads import slices
from ..text.originals.placing import as_shown
from .contents import Contents
from .excerpts import character_bounds
from .member import TEXT_BLOCK, Member
from .results import Document

DOCUMENTS_AT_ONCE = 1 << 12


def each_document(contents: Contents, *, as_bytes: bool = False) -> Iterator[Document]:
    """As `Index.document` gives them, in order. Memory follows the longest.

    With `as_bytes`, a text as it was given stays UTF-8, or whatever bytes an index of bytes holds.
    """
    for member in contents.members:
        for some in slices(member.documents, DOCUMENTS_AT_ONCE):
            starts = member.scan.document_starts[some.start : some.stop + 1].view(np.int64)
            first = 0
            while first < len(starts) - 1:
                stop = max(int(starts.searchsorted(starts[first] + TEXT_BLOCK)) - 1, first + 1)
                numbers = range(some.start + first, some.start + stop)
                yield from _documents(member, numbers, starts[first : stop + 1].tolist(), as_bytes)
                first = stop


def character_ranges(contents: Contents, starts: Array, ends: Array) -> Array:
    """For runs of positions, each inside a document: rows of `char_start` and `char_end`.

    Both are -1 in a document without its text. Time does not follow the runs' lengths.
    """
    found = np.empty((2 * len(starts), 2), np.int64)
    for member, places, own in contents.by_member(np.append(starts, np.subtract(ends, 1))):
        found[places] = character_bounds(member, own)
    return np.column_stack([found[: len(starts), 0], found[len(starts) :, 1]])


def _documents(
    member: Member, numbers: range, starts: list[int], as_bytes: bool
) -> Iterator[Document]:
    """Several that fit in one block, or one of any length."""
    blocks = list(member.texts(starts[0], starts[-1], scan=True))
    if len(numbers) == 1 or not blocks:
        blocks = [[b"".join(pieces[0] or b"" for pieces in blocks)] * len(numbers)]
    if len(blocks[0]) != len(numbers):
        raise member.damage()
    lines = member.scan.arrays["document_lines"][numbers.start : numbers.stop].tolist()
    each = zip(blocks[0], starts, starts[1:], lines, *member.labels(list(numbers)), strict=False)
    for given, start, stop, line, source, metadata in each:
        text: Any = given if as_bytes or not given else as_shown(given)
        yield Document(text or member.spelled(start, stop), source, line, metadata)
