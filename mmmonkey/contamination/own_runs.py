"""Long runs of an item's own text that the corpus has word for word."""

import numpy as np

from ..index.queries.numbered_texts import LONGEST
from ..support.arrays import Array, spread
from .evidence import Reason, evidence_of
from .item_set import ItemSet

LONG = 100  # own letters, which are about twenty words


def own_runs(items: ItemSet, min_length: int | None) -> Array:
    """Find every document with a run of LONG own letters, or else of `min_length` own tokens."""
    amounts = items.own_letters if min_length is None else ~items.shared.is_shared
    least, running = min_length or LONG, np.append(0, amounts.cumsum())
    field_ends = items.fields[:, 1].repeat(np.diff(items.fields)[:, 0])

    def runs_from(starts: Array, amount: int) -> Array:
        stops = running.searchsorted(running[starts] + amount)
        stops = np.where(stops <= field_ends[starts], np.minimum(stops, starts + LONGEST), 0)
        return np.column_stack([starts, stops])[stops > 0]

    # Each such run holds a shorter one that starts on a grid, and those are few.
    step = least // 3 + 1
    grid = runs_from(np.flatnonzero(np.diff(-(-running // step))), max(least - step, 1))
    firsts = grid[items.texts.count(grid) > 0, 0]
    lows = running.searchsorted(running[firsts] - step)
    starts = np.unique(spread(lows, firsts + 1 - lows))
    runs = runs_from(starts[amounts[starts] > 0], least)
    runs = runs[items.are_new(runs)]
    counts = items.texts.count(runs)
    runs, counts = runs[counts > 0], counts[counts > 0]
    # Neighbouring runs that always occur together are looked for as one.
    pairs, is_joined = np.column_stack([runs[:-1, 0], runs[1:, 1]]), np.zeros(len(runs) + 1, bool)
    may_join = (runs[1:, 0] < runs[:-1, 1]) & (counts[1:] == counts[:-1])
    is_joined[1:-1][may_join] = items.texts.count(pairs[may_join]) == counts[1:][may_join]
    starts, stops = runs[~is_joined[:-1], 0], runs[~is_joined[1:], 1]
    runs = np.column_stack([starts, np.minimum(stops, starts + LONGEST)])
    rows = evidence_of(runs, items.texts.passages(runs), Reason.PART)
    return np.asarray(rows[rows["length"] > 0])
