"""Maximal repeats, from one pass over the LCP intervals."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..suffixes._merging import Merge
from ..support.arrays import Array
from ..support.threads import in_parallel
from ._repeats import Repeats, covered_by, first_alike
from .contents import Contents, RowRange
from .occurrences import positions_in
from .ranking import best_of, best_of_scan


class MaximalRepeat:
    """Known by where its rows stop in each part. A search would read it many times over."""

    def __init__(self, contents: Contents, stops: list[int], length: int) -> None:
        self._contents, self._stops, self.length = contents, stops, length
        self._rows = [
            (first_alike(contents.suffix_array, part, stop - 1, length) if stop else 0, stop)
            for part, stop in enumerate(stops)
        ]
        self.count = sum(stop - start for start, stop in self._rows)

    def symbols(self, length: int) -> Array:
        stop = max(self._stops)
        return self._contents.suffix_array.symbols(self._stops.index(stop), stop - 1, length)

    def positions(self) -> Iterator[Array]:
        """In order, in blocks."""
        each_part = iter(self._rows)
        for member in self._contents.members:
            rows = list(islice(each_part, len(member.lookup.parts)))
            yield from (block + member.first_position for block in positions_in(member, [rows]))


def maximal_repeats(
    contents: Contents, least: int, top: int, by_count: bool, threads: int
) -> tuple[int, Iterator[MaximalRepeat]]:
    """The tokens inside any repeat of the `least` length; and the longest or the commonest."""
    offsets, positions = contents.part_offsets()
    marks = np.zeros(positions // 64 + 1, np.uint64)

    def best_in(rows: RowRange) -> Array:
        merge = Merge(contents.suffix_array_to_scan, contents.longest_document + 1, *rows)
        scan = Repeats(merge, least, marks.view(np.uint8), offsets)
        return best_of_scan(lambda f, limit: scan.take(by_count, f[0], f[1], limit), [0, 0], top)

    best = best_of(in_parallel(best_in, contents.row_ranges(16), threads), 2, top)
    return covered_by(marks, least), (
        MaximalRepeat(contents, stops, second if by_count else first)
        for first, second, *stops in map(np.ndarray.tolist, best)
    )
