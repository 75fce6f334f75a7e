# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Proof that a suffix array is sorted, in linear time and without comparing suffixes."""

from libc.stdint cimport int64_t, uint32_t

import numpy as np

from .machine cimport prefetch
from .part cimport Part, Rows, address_of, first_row, token_at


cdef enum:
    AHEAD = 24


def is_sorted(Part part not None, int64_t length):
    """Whether the rows are all the suffixes of the first `length` positions, in order.

    Suffixes with the same first token sort as what follows that token does. So going through
    the suffixes in order, and stepping one token back, must meet each token's rows in turn.
    """
    cdef const Rows* rows = &part.rows
    cdef uint32_t[::1] met = np.zeros(rows.symbols, np.uint32)
    cdef int64_t row, position
    cdef bint sound, ends
    cdef int sweep
    with nogil:
        sound = length >= 2 and is_next(rows, &met[0], length - 2)
        # The documents' ends have no rows. They sort first, in the order of what follows them.
        for sweep in range(2):
            ends = sweep == 0
            for row in range(rows.count):
                prefetch(address_of(rows, rows.suffixes[min(row + AHEAD, rows.count - 1)]))
                position = rows.suffixes[row]
                if position and (token_at(rows, position - 1) == 0) == ends:
                    sound &= position > ends and is_next(rows, &met[0], position - 1 - ends)
    return sound and np.sum(met, dtype=np.int64) == rows.count


cdef inline bint is_next(const Rows* rows, uint32_t* met, int64_t position) noexcept nogil:
    cdef int64_t symbol = token_at(rows, position), row
    if symbol >= rows.symbols:
        return False
    row = first_row(rows, symbol) + met[symbol]
    met[symbol] += 1
    return row < first_row(rows, symbol + 1) and rows.suffixes[row] == position
