# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The longest match that ends at each position of a text."""

from cpython cimport array
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint32_t

import numpy as np

from .part cimport Part, Rows
from .search cimport Search, find, locate, widen


def longest_matches(Part part not None, array.array text not None):
    """Each position's length and count."""
    cdef const Rows* rows = &part.rows
    cdef const uint32_t* symbols = text.data.as_uints
    cdef int64_t size = len(text), i
    cdef Search match
    table = np.zeros((2, size), np.int64)
    cdef int64_t[:, ::1] cells = table
    match.length = 0
    with nogil:
        for i in range(size):
            if not extend(rows, &match):
                shorten(rows, &match, symbols + i + 1)
            if match.length:
                cells[0, i], cells[1, i] = match.length, match.high - match.low
            if i & 4095 == 4095:
                with gil:
                    PyErr_CheckSignals()
    return table[0], table[1]


cdef bint extend(const Rows* rows, Search* match) noexcept nogil:
    """Take in one more token, looking only at the rows that matched so far."""
    match.length += 1
    if match.length == 1:
        return False
    locate(rows, match)
    return widen(rows, match) > 0


cdef void shorten(const Rows* rows, Search* match, const uint32_t* end) noexcept nogil:
    """Drop tokens from the front until the rest occurs: 1, 2, 4... of them, then bisect."""
    cdef Search trial
    cdef int64_t present = 0, absent = max(match.length, 2), step = 1, length
    match.length = 0
    while absent - present > 1:
        length = max(absent - step, (present + absent) >> 1)
        if find(rows, &trial, end - length, length):
            present = length
            match[0] = trial
        else:
            absent = length
            step = min(2 * step, absent)
