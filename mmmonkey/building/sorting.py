"""The suffix array of a run of whole documents."""

import ctypes
from collections.abc import Callable

import numpy as np
from pydivsufsort.dll import libdivsufsort, libdivsufsort64
from threadpoolctl import threadpool_limits

from ..arrays import Array
from ..kernel.coding import encode, keep_starts, rank_starts
from ..threads import in_parallel, interruptibly, slices
from .bytecode import code_length, plan_code

STEP = 1 << 22
NARROW_SORT_LIMIT = 2**31 - 1


def sort_suffixes(tokens: Array, counts: Array, threads: int, tick: Callable[[], None]) -> Array:
    """The positions of the tokens, in the order of the suffixes that start there."""
    codes = plan_code(counts)
    size = code_length(codes, counts)
    text, starts = np.empty(size + 8, np.uint8), np.zeros(size // 32 + 1, np.uint64)
    offset = 0
    for piece in slices(len(tokens), STEP):
        offset = encode(tokens[piece], codes, text, starts, offset)
        tick()

    offsets = np.empty(size, np.int32 if size <= NARROW_SORT_LIMIT else np.int64)
    interruptibly(lambda: _divsufsort(text, offsets, threads), tick)
    text = text[:0].copy()

    positions = offsets.view(np.uint32)
    if size > len(tokens) or offsets.itemsize > positions.itemsize:
        _keep_token_starts(offsets, starts, threads, tick)
    return positions[counts[0] : len(tokens)]  # the documents' ends sort first, and get no rows


def _divsufsort(text: Array, offsets: Array, threads: int) -> None:
    """pydivsufsort's own wrapper would clear its result under the GIL, and in small pages.

    OpenMP's workers belong to the calling thread and end with it, so none is lost in a fork.
    """
    narrow = offsets.itemsize == 4
    sort = libdivsufsort.divsufsort if narrow else libdivsufsort64.divsufsort64
    size = (ctypes.c_int32 if narrow else ctypes.c_int64)(len(offsets))
    with threadpool_limits(threads, user_api="openmp"):
        if sort(ctypes.c_void_p(text.ctypes.data), ctypes.c_void_p(offsets.ctypes.data), size):
            raise MemoryError


def _keep_token_starts(
    offsets: Array, starts: Array, threads: int, tick: Callable[[], None]
) -> None:
    """Turn byte offsets into token positions, packed at the front of the same memory."""

    def keep(piece: slice) -> Array:
        positions = offsets[piece].view(np.uint32)
        return positions[: keep_starts(offsets[piece], starts, positions)]

    rank_starts(starts)
    packed, done = offsets.view(np.uint32), 0
    for positions in in_parallel(keep, slices(len(offsets), STEP), threads):
        packed[done : done + len(positions)] = positions
        done += len(positions)
        tick()
