"""A check that a suffix array is sorted, in linear time and without comparing suffixes.

It is the checker of Burkhardt and Kärkkäinen (2003), extended to documents and parts.
"""

from libc.stdint cimport int64_t

import numpy as np

from .._part cimport (
    Part, SuffixArray, address_of, common_length, first_row, suffix_at, token_at,
)
from ...support._machine cimport prefetch


cdef enum:
    AHEAD = 24


def is_sorted(Part part not None, bint by_position):
    """Return whether the rows are exactly the part's suffixes, in sorted order.

    Suffixes with the same first token sort by what follows that token. So visiting the suffixes in
    order, and stepping one token back from each, must meet each token's rows in turn. Nothing in
    the part follows the last suffix, so it is compared with its neighbours.

    Document ends have no rows, and sort first. They are in the order of their positions if
    `by_position` is set, and otherwise, as in version 1, in the order of what follows them.
    """
    cdef const SuffixArray* sa = &part.sa
    cdef int64_t[::1] met = np.zeros(sa.symbols, np.int64)
    cdef int64_t row, position, before, last = sa.span - 1, found = 0
    cdef bint sound = True, ends
    cdef int sweep
    with nogil:
        for position in range(0 if by_position else last, sa.span):
            if token_at(sa, position) == 0:
                sound &= position > 0 and is_next(sa, &met[0], position - 1)
                found += 1
        for sweep in range(1 if by_position else 0, 2):
            ends = sweep == 0
            for row in range(sa.count):
                prefetch(address_of(sa, suffix_at(sa, min(row + AHEAD, sa.count - 1))))
                position = suffix_at(sa, row)
                if position and (token_at(sa, position - 1) == 0) == ends:
                    before = position - 2 if ends else position - 1
                    sound &= before >= 0 and is_next(sa, &met[0], before)
                    found += 1
                if position == last and not ends:
                    sound &= in_order(sa, row - 1) and in_order(sa, row)
                    found += 1
    return sound and found == sa.count


cdef inline bint is_next(const SuffixArray* sa, int64_t* met, int64_t position) noexcept nogil:
    cdef int64_t symbol = token_at(sa, position), row, end = first_row(sa, symbol + 1)
    if symbol >= sa.symbols:
        return False
    row = first_row(sa, symbol) + met[symbol]
    if row < end and suffix_at(sa, row) == sa.span - 1:
        row += 1
        met[symbol] += 1
    met[symbol] += 1
    return row < end and suffix_at(sa, row) == position


cdef bint in_order(const SuffixArray* sa, int64_t row) noexcept nogil:
    """Return whether a row and the next one are in sorted order."""
    if row < 0 or row + 1 == sa.count:
        return True
    cdef int64_t upper = suffix_at(sa, row), lower = suffix_at(sa, row + 1)
    cdef int64_t length = common_length(sa, upper, lower, 0, sa.length)
    return token_at(sa, upper + length) <= token_at(sa, lower + length)
