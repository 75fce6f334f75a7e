"""Making a part by filtering the rows of an existing part, with no runs and no merge."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np

from ...support.spool import Scratch
from ...support.threads import Lender, in_parallel, slices
from .._long_match_cache import LongMatchCache
from ._column_filler import Filler
from ._reused_rows import KeptRows, RowReader
from .reused_rows import STEP, Reusable
from .run_merge import long_match_cache_for, next_block
from .token_file import TokenFile

Result = TypeVar("Result")


class RowFilter:
    """Stands in for a `RunMerge`. The old part's rows of equal text must be in position order."""

    def __init__(self, corpus: TokenFile, some: Reusable, memory: int, threads: int) -> None:
        self._corpus, self._threads, self._memory = corpus, threads, memory // 4 // threads
        self._reader = RowReader(some.part, corpus.tokens, False, some.sieve, some.offset)
        self.start, self.stop, self.rows = some.start, some.stop, some.rows
        self._ranges = slices(len(some.part), STEP)
        counts = in_parallel(
            lambda old: self._reader.count(old.start, old.stop), self._ranges, threads
        )
        self._firsts = np.cumsum([0, *counts]).tolist()

    @property
    def is_sound(self) -> bool:
        """Whether as many rows as tokens were kept, which fails only for a forged index."""
        return bool(self._firsts[-1] == self.rows)

    def pieces(self, _: Scratch, make: Callable[[Filler, int], Result]) -> Iterator[Result]:
        """Yield the pieces in order. Like those of a merge, they meet at block boundaries."""
        caches = Lender[LongMatchCache]()

        def piece(task: tuple[slice, tuple[int, int]]) -> list[Result]:
            old, (first, last) = task
            start, stop = next_block(first, self.rows), next_block(last, self.rows)
            if start == stop:
                return []
            with caches.lent(lambda: long_match_cache_for(self.stop, self._memory)) as duplicates:
                sifter = KeptRows(self._reader, old.start, self._corpus.order, duplicates)
                filler = Filler(sifter, self._corpus, self.start, self.stop, first)
                filler.skip_to(start)
                return [make(filler, stop - start)]

        tasks = zip(self._ranges, pairwise(self._firsts), strict=True)
        for made in in_parallel(piece, tasks, self._threads):
            yield from made
