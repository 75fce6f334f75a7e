"""Where a query occurs in one file."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array, Symbols
from ..errors import UsageError
from ..kernel.counting import matching_rows
from ..kernel.part import Part
from .member import Member

MOST_AT_ONCE = 1 << 21
STEP = 1 << 17
COMMON = 64


class Occurrences:
    def __init__(self, member: Member, query: Symbols) -> None:
        if not query:
            raise UsageError("A query to search for needs at least one token.")
        self.member, self._query, self.length = member, query, len(query)
        self.rows = matching_rows(member.lookup.parts, query)
        self.total = sum(stop - start for start, stop in self.rows)

    def least(self, start: int, count: int) -> Array:
        """The first `count` positions from `start` on, in order. At most one pass over the rows."""
        if len(near := self._nearby(start, count)) == count:
            return near
        found = np.empty(0, np.int64)
        for part, (low, high) in enumerate(self.rows):
            layer = self.member.scan if high - low > 1024 else self.member.lookup
            origin, end = layer.columns[part]["stretch"].tolist()
            if low < high and start < end and len(found) < count:
                more = _least(
                    layer.each_part[part], low, high, max(start - origin, 0), count - len(found)
                )
                found = np.append(found, more + np.int64(origin))
        return found

    def _nearby(self, start: int, count: int) -> Array:
        """A few hits of a very common query are found sooner by reading a little of the text."""
        reach = min(self.total // COMMON, MOST_AT_ONCE)
        if reach < COMMON * count or self.length > COMMON:
            return np.empty(0, np.int64)
        text = self.member.scan.tokens[start : start + reach + self.length]
        places = np.flatnonzero(text[: -self.length] == self._query[0])
        for offset, symbol in enumerate(self._query[1:], 1):
            places = places[text[places + offset] == symbol]
        return places[:count] + start

    def in_order(self, first_block: int = MOST_AT_ONCE) -> Iterator[Array]:
        """All positions, in blocks."""
        start, left, size = 0, self.total, min(max(first_block, 1), MOST_AT_ONCE)
        while left > 0 and len(block := self.least(start, size)):
            yield block
            start, left, size = int(block[-1]) + 1, left - len(block), MOST_AT_ONCE


def _least(part: Part, low: int, high: int, start: int, count: int) -> Array:
    kept: list[Array] = []
    size, bound = 0, 2**32
    for row in range(low, high, STEP):
        if size > 2 * count:
            kept, size = [np.partition(np.concatenate(kept), count - 1)[:count]], count
            bound = int(kept[0][-1])
        kept.append(part.positions(row, min(row + STEP, high), start, bound).copy())
        size += len(kept[-1])
    return np.sort(np.concatenate(kept))[:count].astype(np.int64)
