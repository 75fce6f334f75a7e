"""Sorting stretches of tokens into runs, each on one core."""

import ctypes
from collections.abc import Iterator
from functools import cache

import numpy as np
from pydivsufsort.dll import libdivsufsort
from threadpoolctl import ThreadpoolController

from ...support.arrays import Array
from ._prefix_code import encode, keep_starts, rank_starts
from ._run import gather, measure_lcps, pack_rows
from .prefix_code import Code, plan_code
from .run import Run, row_width
from .stretch import ADDED_SYMBOLS, Stretch, Stretcher, cut_near

MOST_BYTES = 2**31 - 1
# Bytes of memory per encoded byte, during and after the sort; and per token, for its LCP.
SORTING_BYTES, SORTED_BYTES, LCP_BYTES = 5.25, 4, 8
TABLE_BYTES = 32  # for each symbol, while its code is planned
USUAL_BYTES = 16  # the total for a token whose code has two bytes


@cache
def _openmp() -> ThreadpoolController:
    """Find the sorter's OpenMP only once, since that reads every library of the process."""
    return ThreadpoolController().select(user_api="openmp")


class RunSorter:
    """Sorts stretches into runs. Threads may share it, and each then uses up to `memory` bytes."""

    def __init__(self, tokens: Array, symbols: int, memory: int) -> None:
        self._tokens, self._greatest, self._memory = tokens, symbols + ADDED_SYMBOLS, memory
        self._stretcher, self._openmp = Stretcher(tokens), _openmp()

    def runs(self, start: int, stop: int) -> Iterator[Run]:
        """Yield one sorted run, or several if the encoded stretch is too large for the memory."""
        stretch = self._stretcher.stretch(start, stop)
        most_codes = max(self._memory // 2 // TABLE_BYTES, 2)
        code = plan_code(stretch.pieces(), self._greatest, most_codes)
        cost = max(SORTING_BYTES * code.size, SORTED_BYTES * code.size + LCP_BYTES * (stop - start))
        if (cost > self._memory or code.size > MOST_BYTES) and stop - start > 3:
            del stretch, code
            middle = cut_near(self._tokens, (start + stop) // 2)
            yield from self.runs(start, middle)
            yield from self.runs(middle, stop)
            return
        text = CodedText(stretch, code)
        del stretch, code
        with self._openmp.limit(limits=1):  # most of divsufsort would run on one core anyway
            positions = text.sort()
        lcps = gather(measure_lcps(self._tokens, start, stop, positions), positions)
        yield Run(start, stop, *pack_rows(positions, lcps, row_width(stop - start)))


class CodedText:
    """A stretch encoded as the bytes to sort, with a bit set where each token's code starts."""

    def __init__(self, stretch: Stretch, code: Code) -> None:
        self._text = np.empty(code.size + 8, np.uint8)
        self._starts = np.zeros(code.size // 32 + 1, np.uint64)
        self._size, self._positions, self._ends = 0, len(stretch.tokens), 0
        for piece in stretch.pieces():
            last = self._size
            self._size = encode(piece, code.codes, code.plain_bytes, self._text, self._starts, last)
            self._ends += len(piece) - int(np.count_nonzero(piece))
        if stretch.pivot:  # the last piece stands for the text after the cut, and gets no row
            self._starts[last // 32] ^= 1 << last % 32

    def sort(self) -> Array:
        """Return the tokens' positions in the order of their suffixes, and free the text."""
        offsets = np.empty(self._size, np.uint32)
        _divsufsort(self._text, offsets)
        del self._text
        if self._size > self._positions:
            rank_starts(self._starts)
            keep_starts(offsets, self._starts)
        del self._starts
        return offsets[self._ends : self._positions]  # documents' ends sort first, and get no rows


def _divsufsort(text: Array, offsets: Array) -> None:
    """Call divsufsort directly: its wrapper would zero the result under the GIL, in small pages."""
    pointers = (ctypes.c_void_p(array.ctypes.data) for array in (text, offsets))
    if libdivsufsort.divsufsort(*pointers, ctypes.c_int32(len(offsets))):
        raise MemoryError
