"""The positions at which a query occurs in one file."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...errors import UsageError
from ...suffixes._part import Part
from ...support.arrays import Array, Symbols
from ..readers._counter import matching_rows
from ..readers.file_reader import FileReader

MOST_AT_ONCE = 1 << 21
STEP = 1 << 17
COMMON = 64
TOKENS_A_ROW, FIRST_STEP = 128, 1 << 11  # for reading the text of a compact file

Rows = tuple[int, int]  # the first, and the one after the last


class HitBlock(NamedTuple):
    """A batch of hits, as parallel arrays."""

    positions: Array
    lengths: Array

    def some(self, which: Array | slice) -> "HitBlock":
        return HitBlock(self.positions[which], self.lengths[which])


class Occurrences:
    """The positions at which any of a query's `forms` starts. Each position counts once.

    `forms` keeps those that occur, in sorted order, without any that has another as a prefix.
    `rows` has each of those forms' range of rows in each part.
    """

    def __init__(self, member: FileReader, forms: Sequence[Symbols]) -> None:
        if not all(forms):
            raise UsageError("A query to search for needs at least one token.")
        self.member, self.total = member, 0
        self.forms: list[Symbols] = []
        self.rows: list[list[Rows]] = []
        for form in sorted(forms):
            if self.forms and form[: len(self.forms[-1])] == self.forms[-1]:
                continue
            rows = matching_rows(member.lookup.parts, form)
            if count := _size(rows):
                self.forms.append(form)
                self.rows.append(rows)
                self.total += count

    def spots(self, most: int | None = None) -> Iterator[HitBlock]:
        return (HitBlock(block, self.lengths_at(block)) for block in self.in_order(most))

    def lengths_at(self, positions: Array) -> Array:
        """Return the length of the form that starts at each of these hit positions."""
        *shorter, (longest, _) = self._by_length
        lengths = np.full(len(positions), longest)
        for length, forms in shorter:
            runs = np.ascontiguousarray(self.member.windows.beside(positions, length, 1).T)
            lengths[np.isin(runs.view(forms.dtype)[:, 0], forms)] = length
        return lengths

    def in_order(self, most: int | None = None) -> Iterator[Array]:
        """Yield blocks of ascending positions, in one pass. It may stop after `most` of them."""
        left = self.total if most is None else min(most, self.total)
        if self.member.file.is_compact:
            return self._in_compact_file(left)
        near = self._nearby(left)
        return iter([near]) if len(near) else positions_in(self.member, self.rows, left)

    def _nearby(self, count: int) -> Array:
        """Find a very frequent query's first hits by scanning the text. Return all, or none."""
        none = np.empty(0, np.int64)
        longest = max(map(len, self.forms), default=0)
        reach = min(self.total // (COMMON * max(len(self.forms), 1)), MOST_AT_ONCE)
        if not 0 < COMMON * count <= reach or longest > COMMON:
            return none
        first = self._in_text(0, reach)[:count]
        return first if len(first) == count else none

    def _in_compact_file(self, count: int) -> Iterator[Array]:
        """Scan the text while that is cheaper: locating a row costs as much as many tokens."""
        size, start = self.member.tokens + self.member.documents, 0
        reach = min(self.total * TOKENS_A_ROW, size)
        pays = reach == size or count * size < self.total * reach
        if pays and max(map(len, self.forms), default=0) <= COMMON:
            left = count
            while start < reach and left > 0:
                stop = min(start + min(max(start // 2, FIRST_STEP), STEP), size)
                if len(found := self._in_text(start, stop)):
                    yield found
                start, left = stop, left - len(found)
            if left <= 0 or start == size:
                return
        for block in positions_in(self.member, self.rows, count):
            if block[-1] >= start:
                yield block[block >= start]

    def _in_text(self, start: int, stop: int) -> Array:
        longest, found = max(map(len, self.forms)), []
        text = self.member.scan.tokens[start : stop + longest]
        for form in self.forms:
            places = np.flatnonzero(text[: min(stop - start, len(text) - len(form))] == form[0])
            for offset, symbol in enumerate(form[1:], 1):
                places = places[text[places + offset] == symbol]
            found.append(places)
        return np.sort(np.concatenate(found)) + start

    @cached_property
    def _by_length(self) -> list[tuple[int, Array]]:
        groups: dict[int, list[bytes]] = {}
        for form in self.forms:
            groups.setdefault(len(form), []).append(form.tobytes())
        return [(size, np.array(groups[size], f"S{4 * size}")) for size in sorted(groups)]


def positions_in(member: FileReader, rows: list[list[Rows]], most: int = 2**62) -> Iterator[Array]:
    """Yield the positions of known ranges of rows, in ascending blocks. It may stop at `most`."""
    for part, each in enumerate(zip(*rows, strict=True)):
        if most <= 0:
            return
        ranges = [(low, high) for low, high in each if low < high]
        layer = member.scan if _size(ranges) > 1024 else member.lookup
        origin, end = layer.stretches[part]
        for block in _sorted(layer.each_part[part], ranges, end - origin, most):
            most -= len(block)
            yield block.astype(np.int64, copy=False) + origin


def _size(ranges: list[Rows]) -> int:
    return sum(high - low for low, high in ranges)


def _steps(ranges: list[Rows]) -> Iterator[Rows]:
    return ((row, min(row + STEP, high)) for low, high in ranges for row in range(low, high, STEP))


def _sorted(part: Part, ranges: list[Rows], span: int, most: int) -> Iterator[Array]:
    """Yield at least the `most` lowest positions of the rows, using about a bit per position."""
    count = min(most, _size(ranges))
    if count > max(span // 64, STEP):
        yield from _marked(part, ranges, span)
    elif count:
        positions = _least(part, ranges, count)
        yield from (positions[i : i + STEP] for i in range(0, len(positions), STEP))


def _least(part: Part, ranges: list[Rows], count: int) -> Array:
    kept: list[Array] = []
    size, bound = 0, 2**62
    for low, high in _steps(ranges):
        if size > 2 * count:
            kept, size = [np.partition(np.concatenate(kept), count - 1)[:count]], count
            bound = int(kept[0][-1])
        kept.append(part.positions(low, high, bound))
        size += len(kept[-1])
    positions = np.concatenate(kept)
    positions.sort()
    return positions[:count]


def _marked(part: Part, ranges: list[Rows], span: int) -> Iterator[Array]:
    marks = np.zeros(span // 8 + 1, np.uint8)
    for low, high in _steps(ranges):
        part.mark(low, high, marks)
    for start in range(0, len(marks), STEP):
        bits = np.unpackbits(marks[start : start + STEP], bitorder="little")
        if len(block := np.flatnonzero(bits.view(bool))):
            yield block + 8 * start
