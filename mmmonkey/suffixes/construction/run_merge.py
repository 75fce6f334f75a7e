"""Merging runs into one suffix array and its columns, on every core."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from ...support.arrays import Array
from ...support.spool import Scratch
from ...support.threads import in_parallel
from .._long_match_cache import LongMatchCache
from ._column_filler import Filler
from ._tournament import Runs, Tournament
from .merge_ranges import range_bounds
from .run import Run
from .token_file import TokenFile

BLOCK = 64  # rows whose bits fill whole words of every column
ROW_BYTES = 8  # of memory, in a piece
SHORTEST_RANGE = 1 << 17
# A range's number of rows per run. Starting on a run costs as much as merging a few dozen rows.
USUAL_SHARE, LEAST_SHARE = 2048, 128

Made = TypeVar("Made")


class MergedPiece(NamedTuple):
    """The slice of each column for a range of rows."""

    suffixes: Array
    lcp: Array
    signed: Array
    keys: Array  # the bottom level only
    firsts: Array  # pairs of a symbol and its first row
    samples: Array  # pairs of an index into the sampled PLCP and its value, for nonzero values


def full_piece(filler: Filler, count: int) -> MergedPiece:
    return MergedPiece(*filler.fill(count))


def long_match_cache_for(positions: int, memory: int) -> LongMatchCache:
    """Return a cache with room for any text's longest duplicates, if `memory` allows."""
    return LongMatchCache(min(positions // 8 + (1 << 12), memory))


class RunMerge:
    """A parallel merge of runs, which must cover consecutive stretches of the text."""

    def __init__(self, corpus: TokenFile, runs: Sequence[Run], memory: int, threads: int) -> None:
        self._corpus, self._runs, self._threads = corpus, runs, threads
        self._inputs = Runs(corpus.tokens, runs, corpus.longest_document)
        self._sizes = np.array([run.size for run in runs])
        self.start, self.stop, self.rows = runs[0].start, runs[-1].stop, int(self._sizes.sum())
        self._own, self._own_memory = threading.local(), memory // 4 // threads
        fitting = memory // 2 // (2 * threads + 2) // ROW_BYTES
        usual = max(SHORTEST_RANGE, USUAL_SHARE * len(runs))
        # Ranges are only about equal, so a piece has room for one of twice the length.
        self._piece = max(min(fitting, 2 * usual) // BLOCK, 1) * BLOCK
        self._ranges = max(self.rows // max(self._piece // 2, LEAST_SHARE * len(runs)), 1)

    def pieces(self, scratch: Scratch, make: Callable[[Filler, int], Made]) -> Iterator[Made]:
        """Yield the pieces in row order. `make(filler, count)` makes one from `count` rows."""
        spool = scratch.spool(np.int64)
        for bounds in range_bounds(self._corpus.tokens, self._runs, self._ranges, self._threads):
            spool.append(bounds.reshape(-1))
        table = spool.mapped().reshape(len(self._runs), -1, 2)
        tasks = (table[:, i : i + 2] for i in range(self._ranges))
        for pieces in in_parallel(partial(self._merge_range, make), tasks, self._threads):
            yield from pieces

    def _merge_range(self, make: Callable[[Filler, int], Made], bounds: Array) -> Iterator[Made]:
        """Merge one range. Make its first piece now, and those of an oversized range lazily.

        Pieces meet at block boundaries. So a range skips the rest of the block in which it starts,
        which also tells it the row above, and goes on to finish the block in which it ends.
        """
        first, last = bounds[:, :, 0].sum(axis=0).tolist()
        start, stop = next_block(first, self.rows), next_block(last, self.rows)
        if start == stop:
            return iter(())
        if not hasattr(self._own, "duplicates"):
            self._own.duplicates = long_match_cache_for(self.stop - self.start, self._own_memory)
        stops = np.minimum(bounds[:, 1, 0] + BLOCK, self._sizes)
        tournament = Tournament(self._inputs, bounds[:, 0], stops, self._own.duplicates)
        filler = Filler(tournament, self._corpus, self.start, self.stop, first)
        filler.skip_to(start)
        counts = (min(self._piece, stop - row) for row in range(start, stop, self._piece))
        pieces = (make(filler, count) for count in counts)
        if stop - start > self._piece:
            del self._own.duplicates  # the cache goes to another thread with the rest of the range
        return chain([next(pieces)], pieces)


def next_block(row: int, rows: int) -> int:
    return min((row // BLOCK + 1) * BLOCK, rows) if row else 0
