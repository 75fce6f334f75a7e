"""How often the n-grams of a range of orders repeat, from one pass over the rows."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..cluster import spread
from ..index import Contents
from ..kernel.groups import Groups
from ..kernel.merging import Merge
from ..threads import slices

TASKS = 64  # not the number of threads, so that sums are rounded alike on every machine
SMALLEST_TASK = 1 << 16


class Tallies(NamedTuple):
    """Each field has an entry for each order."""

    ngrams: Array
    distinct: Array
    singletons: Array
    weight: Array  # the sum of c log2 c over the n-grams' counts
    context_weight: Array  # the same, counting only occurrences that a token follows


class Scan(NamedTuple):
    first: int
    last: int
    starts: list[int]
    stops: list[int]


def tally_orders(
    contents: Contents, first: int, last: int, threads: int | None, scheduler: str | None
) -> Tallies:
    """The tallies of orders `first` to `last`. The last has no `context_weight`."""
    ranges = contents.row_ranges(min(contents.tokens // SMALLEST_TASK + 1, TASKS))
    tasks = [Scan(first, last, *rows) for rows in ranges]
    total = Groups(first - 1, last)
    for more_sizes, more_weights in spread(_scan, contents, tasks, threads, scheduler):
        total.sizes[:] += more_sizes
        total.weights[:] += more_weights

    sizes = _sum_from_each(total.sizes)
    small = np.arange(2, sizes.shape[1])
    weights = _sum_from_each(total.weights) + (sizes[:, 2:] * small * np.log2(small)).sum(axis=1)
    repeats = sizes[::2, 0] + sizes[::2, 2:].sum(axis=1)
    repeated = sizes[::2, 1] + sizes[::2, 2:] @ small
    ngrams = _ngram_totals(contents, first, last)
    singletons = ngrams - repeated
    return Tallies(
        ngrams, singletons + repeats, singletons, weights[::2], np.append(weights[1::2], 0)
    )


def _scan(contents: Contents, task: Scan) -> tuple[Array, Array]:
    groups = Groups(task.first - 1, task.last)
    if len(task.starts) == 1:
        groups.scan(contents.members[0].scan.each_part[0], task.starts[0], task.stops[0])
    else:
        groups.scan_merged(Merge(contents.whole.scan, task.last, task.starts, task.stops))
    return groups.sizes, groups.weights


def _sum_from_each(levels: Array) -> Array:
    """Running sums from the last level back to level 1."""
    return np.cumsum(levels[:0:-1], axis=0)[::-1]


def _ngram_totals(contents: Contents, first: int, last: int) -> Array:
    """A document of k tokens has k - n + 1 n-grams."""
    orders = last - first + 1
    documents, surplus = np.zeros(orders + 1, np.int64), 0
    for member in contents.members:
        starts = member.scan.document_starts.view(np.int64)
        for some in slices(member.documents, 1 << 20):
            lengths = np.diff(starts[some.start : some.stop + 1]) - 1
            documents += np.bincount(np.clip(lengths - first + 1, 0, orders), minlength=orders + 1)
            surplus += int(np.maximum(lengths - last, 0).sum())
    long_enough = _sum_from_each(documents)
    return np.asarray(np.cumsum(long_enough[::-1])[::-1] + surplus)
