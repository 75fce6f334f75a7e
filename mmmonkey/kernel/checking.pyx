# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Proof that a suffix array is sorted, in linear time and without comparing suffixes."""

from libc.stdint cimport int64_t, uint32_t

import numpy as np

from .machine cimport prefetch
from .part cimport Part, Rows, address_of, common_length, first_row, suffix_at, token_at


cdef enum:
    AHEAD = 24


def is_sorted(Part part not None):
    """Whether the rows are all the suffixes of the part's positions, in order.

    Suffixes with the same first token sort as what follows that token does. So going through
    the suffixes in order, and stepping one token back, must meet each token's rows in turn.
    The last suffix is followed by nothing in the part, and is compared with its neighbours.
    """
    cdef const Rows* rows = &part.rows
    cdef uint32_t[::1] met = np.zeros(rows.symbols, np.uint32)
    cdef int64_t row, position, last = rows.span - 1, found = 0
    cdef bint sound = True, ends
    cdef int sweep
    with nogil:
        if token_at(rows, last) == 0:
            sound = last > 0 and is_next(rows, &met[0], last - 1)
            found = 1
        # The documents' ends have no rows. They sort first, in the order of what follows them.
        for sweep in range(2):
            ends = sweep == 0
            for row in range(rows.count):
                prefetch(address_of(rows, suffix_at(rows, min(row + AHEAD, rows.count - 1))))
                position = suffix_at(rows, row)
                if position and (token_at(rows, position - 1) == 0) == ends:
                    sound &= position > ends and is_next(rows, &met[0], position - 1 - ends)
                    found += 1
                if position == last and ends:
                    sound &= in_order(rows, row - 1) and in_order(rows, row)
                    found += 1
    return sound and found == rows.count


cdef inline bint is_next(const Rows* rows, uint32_t* met, int64_t position) noexcept nogil:
    cdef int64_t symbol = token_at(rows, position), row, end = first_row(rows, symbol + 1)
    if symbol >= rows.symbols:
        return False
    row = first_row(rows, symbol) + met[symbol]
    if row < end and suffix_at(rows, row) == rows.span - 1:
        row += 1
        met[symbol] += 1
    met[symbol] += 1
    return row < end and suffix_at(rows, row) == position


cdef bint in_order(const Rows* rows, int64_t row) noexcept nogil:
    """Whether a row may stand above the next."""
    if row < 0 or row + 1 == rows.count:
        return True
    cdef int64_t upper = suffix_at(rows, row), lower = suffix_at(rows, row + 1)
    cdef int64_t length = common_length(rows, upper, lower, 0, rows.length)
    return token_at(rows, upper + length) <= token_at(rows, lower + length)
