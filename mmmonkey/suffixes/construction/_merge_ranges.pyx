"""Finding where the merge's splitter suffixes fall in a run."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

import numpy as np

from ._run cimport LONG, position_in
from ._build_tokens cimport Tokens, extend_match, token, tokens_of


def divide(text, run, const int64_t[::1] splitters not None, int64_t depth):
    """For each ascending splitter, count the run's rows before it, and their long LCPs.

    Only `depth` tokens are compared, so rows that share that many all go after the splitter.
    """
    cdef Tokens tokens = tokens_of(text)
    places = np.empty((splitters.shape[0], 2), np.int64)
    cdef int64_t[:, ::1] cells = places
    cdef const uint8_t[::1] rows = run.rows
    cdef int64_t start = run.start, width = run.width, count = run.size
    cdef int64_t i, low = 0, high, middle, position, counted = 0, longs = 0
    cdef int64_t reach = 2 * count // (splitters.shape[0] + 1)
    with nogil:
        for i in range(splitters.shape[0]):
            high = count
            while low < high:
                middle = low + min((high - low) >> 1, reach)  # it is seldom further
                position = start + position_in(&rows[middle * width], width)
                if is_before(&tokens, position, splitters[i], depth):
                    low = middle + 1
                else:
                    high = middle
            while counted < low:
                longs += rows[counted * width] == LONG
                counted += 1
            cells[i, 0], cells[i, 1] = low, longs
    return places


cdef inline bint is_before(
    const Tokens* tokens, int64_t a, int64_t b, int64_t depth
) noexcept nogil:
    cdef int64_t length = extend_match(tokens, a, b, 0, depth)
    if length >= depth:
        return False
    cdef uint32_t ours = token(tokens, a + length), theirs = token(tokens, b + length)
    return a < b if ours == theirs else ours < theirs
