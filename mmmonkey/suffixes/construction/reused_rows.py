"""An earlier index's part as a run, which needs no sort."""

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
from .run_merge import duplicates_for

STEP = 1 << 17
ROW_BYTES = 32  # of memory, while a row is read


class Reusable(NamedTuple):
    part: Part
    start: int  # in the new tokens
    stop: int
    rows: int  # that are kept
    in_order: bool  # its rows of equal text stand by their positions
    sieve: Array | None = None  # as `RowReader` takes it
    offset: int = 0


def reused_rows(
    some: Reusable, tokens: Array, memory: int, threads: int
) -> Iterator[tuple[Array, Array]]:
    """In pieces, the run's rows and long LCPs. `memory` is each thread's.

    Unless its equal rows are already in order, each group of them must fit the memory.
    """
    reader = RowReader(some.part, tokens[some.start :], not some.in_order, some.sieve, some.offset)
    span, caches = some.stop - some.start, Lender[LongMatchCache]()

    def read(rows: slice) -> tuple[Array, Array]:
        with caches.lent(lambda: duplicates_for(span, memory // 4)) as duplicates:
            return reader.rows(rows.start, rows.stop, duplicates)

    def pack(piece: tuple[Array, Array]) -> tuple[Array, Array]:
        return pack_rows(*piece, row_width(span))

    steps = slices(len(some.part), min(STEP, max(memory // ROW_BYTES, 2)))
    if some.in_order:
        return in_parallel(lambda rows: pack(read(rows)), steps, threads)
    return map(pack, _in_whole_groups(in_parallel(read, steps, threads)))


def _in_whole_groups(pieces: Iterable[tuple[Array, Array]]) -> Iterator[tuple[Array, Array]]:
    """Each piece's last group of equal rows waits for the next, in which it may go on."""
    positions, lcps = np.empty(0, np.uint64), np.empty(0, np.uint32)
    for piece in pieces:
        positions, lcps = np.append(positions, piece[0]), np.append(lcps, piece[1])
        last = np.flatnonzero(lcps & 1 == 0).max(initial=0)
        yield positions[:last], lcps[:last]
        positions, lcps = positions[last:], lcps[last:]
    yield positions, lcps
