"""The columns that stand beside a suffix array."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..kernel.columns import measure_floors, measure_rows, sign_rows
from ..kernel.part import KEYS_PER_KEY, POSITIONS_PER_FLOOR, Part, key_levels
from ..threads import in_parallel, interruptibly, slices

STEP = 1 << 20


def make_columns(
    tokens: Array,
    suffixes: Array,
    counts: Array,
    document_starts: Array,
    origin: int,
    order: int,
    threads: int,
    advance: Callable[[int], None],
) -> dict[str, Array]:
    """`tokens` run from the part's first position, `origin`; `counts` are of the part's symbols."""
    levels = key_levels(len(suffixes))
    shared, signed = np.empty(len(suffixes), np.uint8), np.empty(len(suffixes), np.int8)
    keys = np.empty(sum(levels), np.uint64)
    floors = np.zeros(-(-int(counts.sum()) // POSITIONS_PER_FLOOR), np.uint32)
    first_rows = np.append([0, 0], np.cumsum(counts[1:])).astype(np.uint32)
    part = Part(tokens, suffixes, shared, floors, signed, floors[:0], first_rows, keys, order)

    def measure(rows: slice) -> int:
        start, stop = rows.start, rows.stop
        measure_rows(part, start, stop, document_starts, origin, shared, signed, keys, floors)
        return int(stop - start)

    def finish() -> Array:
        measure_floors(part, floors)
        return np.frombuffer(sign_rows(part, signed), np.uint32)

    for done in in_parallel(measure, slices(len(suffixes), STEP), threads):
        advance(done)
    large = interruptibly(finish, lambda: advance(0))
    keys[levels[0] :] = np.concatenate(
        [keys[:0]] + [keys[: levels[0] : KEYS_PER_KEY**level] for level in range(1, len(levels))]
    )
    return {
        "shared": shared,
        "floors": floors,
        "signed": signed,
        "large": large,
        "first_rows": first_rows,
        "keys": keys,
    }
