"""Keeping the top rows of a long scan."""

from collections.abc import Callable, Iterable

import numpy as np

from ...support.arrays import Array


def best_of_scan(take: Callable[[list[int], int], Array], floor: list[int], top: int) -> Array:
    """Return the `top` rows by their leading columns.

    `take(floor, limit)` returns the scan's next rows whose leading columns exceed `floor`.
    """
    best = take(floor, top + 1)
    while True:
        best = best_of([best], len(floor), top)
        if len(best) == top:
            floor = best[-1, : len(floor)].tolist()
        if not len(more := take(floor, max(top, 64))):
            return best
        best = np.concatenate([best, more])


def best_of(tables: Iterable[Array], figures: int, top: int) -> Array:
    """Return the `top` rows by the first `figures` columns, greatest first. The sort is stable."""
    table = np.concatenate(list(tables))
    return table[np.lexsort(-table[:, :figures].T[::-1])[:top]]
