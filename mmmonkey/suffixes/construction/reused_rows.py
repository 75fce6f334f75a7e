"""Turning an earlier index's part into a run, without sorting it again."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...support.arrays import Array
from ...support.threads import Lender, in_parallel, slices
from .._long_match_cache import LongMatchCache
from .._part import Part
from ._reused_rows import RowReader
from ._run import pack_rows
from .run import row_width
from .run_merge import long_match_cache_for

STEP = 1 << 17
ROW_BYTES = 32  # of memory, while a row is read


class Reusable(NamedTuple):
    part: Part
    start: int  # in the new tokens
    stop: int
    rows: int  # the number of rows that are kept
    in_order: bool  # whether its rows of equal text are in the order of their positions
    sieve: Array | None = None  # the bit vector of positions to keep: see `RowReader`
    offset: int = 0


def reused_rows(
    some: Reusable, tokens: Array, memory: int, threads: int
) -> Iterator[tuple[Array, Array]]:
    """Yield the run's rows and long LCPs in pieces. `memory` is the budget of each thread.

    Unless the part's equal rows are already in order, each group of them must fit in memory.
    """
    reader = RowReader(some.part, tokens[some.start :], not some.in_order, some.sieve, some.offset)
    span, caches = some.stop - some.start, Lender[LongMatchCache]()

    def read(rows: slice) -> tuple[Array, Array]:
        with caches.lent(lambda: long_match_cache_for(span, memory // 4)) as duplicates:
            return reader.rows(rows.start, rows.stop, duplicates)

    def pack(piece: tuple[Array, Array]) -> tuple[Array, Array]:
        return pack_rows(*piece, row_width(span))

    steps = slices(len(some.part), min(STEP, max(memory // ROW_BYTES, 2)))
    if some.in_order:
        return in_parallel(lambda rows: pack(read(rows)), steps, threads)
    return map(pack, _in_whole_groups(in_parallel(read, steps, threads)))


def _in_whole_groups(pieces: Iterable[tuple[Array, Array]]) -> Iterator[tuple[Array, Array]]:
    """Yield pieces that split no group of equal rows, by carrying each last group forward."""
    positions, lcps = np.empty(0, np.uint64), np.empty(0, np.uint32)
    for piece in pieces:
        positions, lcps = np.append(positions, piece[0]), np.append(lcps, piece[1])
        last = np.flatnonzero(lcps & 1 == 0).max(initial=0)
        yield positions[:last], lcps[:last]
        positions, lcps = positions[last:], lcps[last:]
    yield positions, lcps
