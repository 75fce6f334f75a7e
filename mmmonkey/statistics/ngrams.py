"""How often the n-grams of a range of orders repeat, from one pass over the rows."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..contents import Contents
from ..kernel.groups import Groups
from ..threads import in_parallel, slices

TASKS = 64  # not the number of threads, so that sums are rounded alike on every machine
SMALLEST_TASK = 1 << 16


class Tallies(NamedTuple):
    """Each field has an entry for each order."""

    ngrams: Array
    distinct: Array
    singletons: Array
    weight: Array  # the sum of c log2 c over the n-grams' counts
    context_weight: Array  # the same, counting only occurrences that a token follows


def tally_orders(contents: Contents, first: int, last: int, threads: int) -> Tallies:
    """The tallies of orders `first` to `last`, from 1 up."""
    part = contents.single_part("entropy")

    def scan(rows: slice) -> Groups:
        groups = Groups(first - 1, last)
        groups.scan(part, rows.start, rows.stop)
        return groups

    total = Groups(first - 1, last)
    tasks = _whole_groups(contents.scan.columns[0]["first_rows"], len(part))
    for groups in in_parallel(scan, tasks, threads):
        total.sizes[:] += groups.sizes
        total.weights[:] += groups.weights

    sizes = _sum_from_each(total.sizes)
    small = np.arange(2, sizes.shape[1])
    weights = _sum_from_each(total.weights) + (sizes[:, 2:] * small * np.log2(small)).sum(axis=1)
    repeats = sizes[::2, 0] + sizes[::2, 2:].sum(axis=1)
    repeated = sizes[::2, 1] + sizes[::2, 2:] @ small
    ngrams = _ngram_totals(contents.scan.arrays["document_starts"], first, last)
    singletons = ngrams - repeated
    return Tallies(ngrams, singletons + repeats, singletons, weights[::2], weights[1::2])


def _sum_from_each(levels: Array) -> Array:
    """Running sums from the last level back to level 1."""
    return np.cumsum(levels[:0:-1], axis=0)[::-1]


def _whole_groups(first_rows: Array, rows: int) -> list[slice]:
    """Cut the rows only where the first token changes."""
    wanted = np.arange(0, rows, max(rows // TASKS, SMALLEST_TASK), dtype=np.uint32)
    found = first_rows.take(np.searchsorted(first_rows, wanted), mode="clip")
    cuts = sorted({0, rows, *np.minimum(found, rows).tolist()})
    return list(map(slice, cuts, cuts[1:]))


def _ngram_totals(document_starts: Array, first: int, last: int) -> Array:
    """A document of k tokens has k - n + 1 n-grams."""
    orders = last - first + 1
    documents, surplus = np.zeros(orders + 1, np.int64), 0
    for some in slices(len(document_starts) - 1, 1 << 20):
        lengths = np.diff(document_starts[some.start : some.stop + 1].view(np.int64)) - 1
        documents += np.bincount(np.clip(lengths - first + 1, 0, orders), minlength=orders + 1)
        surplus += int(np.maximum(lengths - last, 0).sum())
    long_enough = _sum_from_each(documents)
    return np.asarray(np.cumsum(long_enough[::-1])[::-1] + surplus)
