# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The longest match that ends at each position of a text."""

from cpython cimport array
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint32_t

import numpy as np

from .part cimport Parts, in_own_symbols
from .search cimport Search, find, locate, widen


def longest_matches(Parts parts not None, array.array text not None):
    """Each position's length and count.

    The parts go in step, because a match that loses its first token may move to the next part.
    """
    cdef const uint32_t* symbols = text.data.as_uints
    cdef int64_t size = len(text), i, length = 0, count
    cdef uint8_t[::1] room = np.empty(parts.count * sizeof(Search), np.uint8)
    cdef Search* searches = <Search*>&room[0]
    table = np.zeros((2, size), np.int64)
    cdef int64_t[:, ::1] cells = table
    with nogil:
        for i in range(size):
            count = extend(parts, searches) if length else 0
            length += 1
            if count == 0:
                count = shorten(parts, searches, symbols + i + 1, &length, NULL)
            cells[0, i], cells[1, i] = length, count
            if i & 4095 == 4095:
                with gil:
                    PyErr_CheckSignals()
    return table[0], table[1]


cdef int64_t extend(Parts parts, Search* searches) noexcept nogil:
    """Take in one more token, looking only at the rows that matched so far."""
    cdef int64_t i, count = 0
    for i in range(parts.count):
        searches[i].length += 1
        locate(&parts.rows[i], &searches[i])
        count += widen(&parts.rows[i], &searches[i])
    return count


cdef int64_t shorten(
    Parts parts, Search* searches, const uint32_t* end, int64_t* length, uint32_t* room
) noexcept nogil:
    """Drop tokens from the front until the rest occurs: 1, 2, 4... of them, then bisect.

    Parts that number their symbols in their own way need `room` for the text.
    """
    cdef int64_t present = 0, absent = max(length[0], 2), step = 1, trial, count = 0
    while absent - present > 1:
        trial = max(absent - step, (present + absent) >> 1)
        count = find_all(parts, searches, end, trial, room)
        if count:
            present = trial
        else:
            absent = trial
            step = min(2 * step, absent)
    length[0] = present
    return find_all(parts, searches, end, present, room) if present and not count else count


cdef int64_t find_all(
    Parts parts, Search* searches, const uint32_t* end, int64_t length, uint32_t* room
) noexcept nogil:
    cdef const uint32_t* own
    cdef int64_t i, count = 0
    for i in range(parts.count):
        own = in_own_symbols(&parts.rows[i], end - length, length, room)
        count += find(&parts.rows[i], &searches[i], own, length)
    return count
