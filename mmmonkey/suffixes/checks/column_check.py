"""Recomputing a part's columns from its suffix array, to check those that the merge wrote."""

import numpy as np

from ...support.arrays import Array
from ...support.threads import in_parallel, interruptibly, slices
from .._part import KEYS_PER_KEY, POSITIONS_PER_PLCP, Part, key_levels, sign_words
from ._column_check import measure_plcp, measure_rows, sign_rows, tally

STEP = 1 << 20


def first_rows(tokens: Array, symbols: int) -> Array:
    """Return the number of rows before each symbol, from 0 to one past the last."""
    totals, counts = np.zeros(symbols + 2, np.uint64), np.empty(symbols + 1, np.uint32)
    for piece in slices(len(tokens), 256 * STEP):
        counts[:] = 0
        tally(tokens[piece], counts, 1)
        totals[2:] += counts[:-1]
    return totals.cumsum(out=totals)


def make_columns(
    tokens: Array,
    document_starts: Array,
    order: int,
    stretch: Array,
    first_rows: Array,
    suffixes: Array,
    threads: int,
) -> dict[str, Array]:
    rows = int(first_rows[-1])
    levels = key_levels(rows)
    lcp, signed = np.empty(rows, np.uint8), np.zeros(sign_words(rows), np.uint64)
    keys = np.empty(sum(levels), np.uint64)
    plcp = np.zeros(-(-int(stretch[1] - stretch[0]) // POSITIONS_PER_PLCP), np.uint32)
    rows_at = np.zeros(len(plcp), np.uint64)
    columns = stretch, suffixes, lcp, plcp, signed, first_rows[:0], first_rows, keys
    part = Part(tokens, document_starts, order, *columns)

    def measure(some: slice) -> None:
        measure_rows(part, some.start, some.stop, lcp, signed, keys, rows_at)

    def finish() -> Array:
        measure_plcp(part, rows_at, plcp)
        return np.frombuffer(sign_rows(part, signed), np.uint64)

    list(in_parallel(measure, slices(rows, STEP), threads))
    large = interruptibly(finish, lambda: None)
    keys[levels[0] :] = np.concatenate(
        [keys[:0]] + [keys[: levels[0] : KEYS_PER_KEY**level] for level in range(1, len(levels))]
    )
    return {"shared": lcp, "floors": plcp, "signed": signed, "large": large, "keys": keys}
