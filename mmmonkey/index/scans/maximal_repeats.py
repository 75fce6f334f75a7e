"""Maximal repeats, from one pass over the LCP intervals."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...suffixes._merged_rows import MergedRows
from ...support.arrays import Array
from ...support.threads import in_parallel
from ..queries.occurrences import positions_in
from ..readers.corpus_reader import CorpusReader, RowRanges
from ._maximal_repeats import RepeatScan, covered_by, first_alike
from .top_rows import best_of, best_of_scan


class MaximalRepeat:
    """A repeat, identified by where its rows stop in each part, as searching for it is costly."""

    def __init__(self, reader: CorpusReader, stops: list[int], length: int) -> None:
        self._reader, self._stops, self.length = reader, stops, length
        self._rows = [
            (first_alike(reader.suffix_array, part, stop - 1, length) if stop else 0, stop)
            for part, stop in enumerate(stops)
        ]
        self.count = sum(stop - start for start, stop in self._rows)

    def symbols(self, length: int) -> Array:
        stop = max(self._stops)
        return self._reader.suffix_array.symbols(self._stops.index(stop), stop - 1, length)

    def positions(self) -> Iterator[Array]:
        """Yield the positions of its occurrences, in ascending blocks."""
        each_part = iter(self._rows)
        for member in self._reader.members:
            rows = list(islice(each_part, len(member.lookup.parts)))
            yield from (block + member.first_position for block in positions_in(member, [rows]))


def maximal_repeats(
    reader: CorpusReader, least: int, top: int, by_count: bool, threads: int
) -> tuple[int, Iterator[MaximalRepeat]]:
    """Return how many tokens lie in repeats of `least` tokens or more, and the `top` repeats.

    The top repeats are the longest, or with `by_count` the most frequent.
    """
    offsets, positions = reader.part_offsets()
    marks = np.zeros(positions // 64 + 1, np.uint64)

    def best_in(rows: RowRanges) -> Array:
        merge = MergedRows(reader.suffix_array_to_scan, reader.longest_document + 1, *rows)
        scan = RepeatScan(merge, least, marks.view(np.uint8), offsets)
        return best_of_scan(lambda f, limit: scan.take(by_count, f[0], f[1], limit), [0, 0], top)

    best = best_of(in_parallel(best_in, reader.row_ranges(16), threads), 2, top)
    return covered_by(marks, least), (
        MaximalRepeat(reader, stops, second if by_count else first)
        for first, second, *stops in map(np.ndarray.tolist, best)
    )
