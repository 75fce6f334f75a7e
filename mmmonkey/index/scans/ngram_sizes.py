"""How often the n-grams of a range of orders repeat, from one pass over the rows."""

from typing import NamedTuple

import numpy as np

from ...suffixes._merged_rows import MergedRows
from ...support.arrays import Array
from ...support.dask_cluster import spread
from ...support.threads import slices
from ..readers.corpus_reader import CorpusReader
from ._ngram_sizes import NgramSizes

TASKS = 64  # not the number of threads, so that sums are rounded alike on every machine
SMALLEST_TASK = 1 << 16


class Sizes(NamedTuple):
    """A histogram of the counts of the items that occur more than once."""

    small: Array  # how many occur twice, three times, and so on
    large: int  # how many have a count too large for `small`
    large_total: int
    large_weight: float  # their sum of c log2 c

    @property
    def counts(self) -> Array:
        return np.arange(2, len(self.small) + 2)

    @property
    def repeated(self) -> int:
        return int(self.small.sum()) + self.large

    @property
    def total(self) -> int:
        return int(self.small @ self.counts) + self.large_total

    @property
    def weight(self) -> float:
        return float((self.small * self.counts * np.log2(self.counts)).sum()) + self.large_weight


class OrderSizes(NamedTuple):
    total: int
    ngrams: Sizes
    as_contexts: Sizes  # counting only occurrences that a token follows


class SizeTask(NamedTuple):
    first: int
    last: int
    width: int
    starts: list[int]
    stops: list[int]


def tally_orders(
    reader: CorpusReader,
    first: int,
    last: int,
    width: int,
    threads: int | None,
    scheduler: str | None,
) -> list[OrderSizes]:
    """Tally the n-gram counts of the orders `first` to `last`. Counts below `width` are small.

    The `as_contexts` of the last order is only a placeholder.
    """
    ranges = reader.row_ranges(min(reader.tokens // SMALLEST_TASK + 1, TASKS))
    tasks = [SizeTask(first, last, width, *rows) for rows in ranges]
    # Start the largest first, since threads do not run far ahead of an unfinished task.
    tasks.sort(key=lambda task: sum(task.starts) - sum(task.stops))
    total = NgramSizes(first - 1, last, width)
    for more_sizes, more_weights in spread(_scan, reader, tasks, threads, scheduler):
        total.sizes[:] += more_sizes
        total.weights[:] += more_weights
    levels = zip(_sum_from_each(total.sizes.T), _sum_from_each(total.weights).tolist(), strict=True)
    sizes = [Sizes(row[2:], int(row[0]), int(row[1]), weight) for row, weight in levels]
    totals = ngram_totals(reader, first, last).tolist()
    ngrams, as_contexts = sizes[::2], sizes[1::2]  # levels alternate: see `_ngram_sizes.pyx`
    return list(map(OrderSizes, totals, ngrams, [*as_contexts, ngrams[-1]]))


def _scan(reader: CorpusReader, task: SizeTask) -> tuple[Array, Array]:
    scan = NgramSizes(task.first - 1, task.last, task.width)
    if len(task.starts) == 1:
        scan.scan(reader.members[0].scan.each_part[0], task.starts[0], task.stops[0])
    else:
        scan.scan_merged(
            MergedRows(reader.suffix_array_to_scan, task.last, task.starts, task.stops)
        )
    return scan.sizes, scan.weights


def _sum_from_each(levels: Array) -> Array:
    """Return the running sums from the last level back to level 1."""
    return np.cumsum(levels[:0:-1], axis=0)[::-1]


def ngram_totals(reader: CorpusReader, first: int, last: int) -> Array:
    """Return the number of n-grams of each order. A document of k tokens has k - n + 1."""
    orders = last - first + 1
    documents, surplus = np.zeros(orders + 1, np.int64), 0
    for member in reader.members:
        starts = member.scan.document_starts.view(np.int64)
        for some in slices(member.documents, 1 << 20):
            lengths = np.diff(starts[some.start : some.stop + 1]) - 1
            if not 0 < lengths.min() <= lengths.max() <= member.settings.longest_document:
                raise member.damage()
            documents += np.bincount(np.clip(lengths - first + 1, 0, orders), minlength=orders + 1)
            surplus += int(np.maximum(lengths - last, 0).sum())
    long_enough = _sum_from_each(documents)
    return np.asarray(np.cumsum(long_enough[::-1])[::-1] + surplus)
