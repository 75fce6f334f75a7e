# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Filling a part's columns from its tokens and its suffix array."""

from cpython cimport array
from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t

import array

from .machine cimport prefetch
from .part cimport (
    ENDED, ESCAPE, FLOOR_SHIFT, KEY_SHIFT, SATURATED,
    Part, Rows, address_of, common_length, has_tokens, shared_length, token_at,
)


cdef enum:
    AHEAD = 24


def measure_rows(
    Part part not None,
    int64_t start,
    int64_t stop,
    uint8_t[::1] shared not None,
    int8_t[::1] productive not None,
    uint64_t[::1] keys not None,
    uint32_t[::1] rows_at not None,
):
    """All that needs a row's text, in one visit.

    `productive` is 1 for rows with a whole n-gram, and `rows_at` the row of each floor's position.
    """
    cdef Rows local = part.rows
    cdef const Rows* rows = &local
    cdef int64_t row, position, above, length = 0, line
    cdef const uint8_t* ahead
    cdef bint ended
    with nogil:
        above = rows.suffixes[start - 1] if start else rows.length
        for row in range(start, stop):
            # Long repeats come in runs, so the last length is a fair guess at the coming ones.
            ahead = address_of(rows, rows.suffixes[min(row + AHEAD, rows.count - 1)])
            for line in range(5):
                prefetch(ahead + min(64 * line, (length << rows.shift) + 32))
            position = rows.suffixes[row]
            length = common_length(rows, position, above, 0, SATURATED)
            ended = 0 < length < SATURATED and token_at(rows, above + length) == 0
            shared[row] = length | (ENDED if ended else 0)
            productive[row] = has_tokens(rows, position, rows.order)
            if row & ((1 << KEY_SHIFT) - 1) == 0:
                keys[row >> KEY_SHIFT] = key_at(rows, position)
            if position & ((1 << FLOOR_SHIFT) - 1) == 0:
                rows_at[min(position >> FLOOR_SHIFT, rows.floor_count - 1)] = row
            above = position


cdef inline uint64_t key_at(const Rows* rows, int64_t position) noexcept nogil:
    cdef uint64_t key = 0, token
    cdef int i
    for i in range(1, rows.key_tokens + 1):
        token = token_at(rows, position + i)
        if token == 0:
            break
        key |= token << (64 - i * rows.key_bits)
    return key


def measure_floors(Part part not None, uint32_t[::1] floors not None):
    """Replace each row number by what that row shares with the one above.

    One position later, a row shares at most one token less, so no comparison starts over.
    That holds only while the row above stays in the part, so the floor stops there.
    """
    cdef const Rows* rows = &part.rows
    cdef int64_t i, row, above, length = 0, last = floors.shape[0] - 1
    with nogil:
        for i in range(last + 1):
            prefetch(rows.suffixes + floors[min(i + 2 * AHEAD, last)] - 1)
            row = floors[min(i + AHEAD, last)] if i < last else 0
            prefetch(address_of(rows, rows.suffixes[max(row - 1, 0)]))
            row = floors[i]
            length = max(length - (1 << FLOOR_SHIFT), 0)
            if row:
                above = rows.suffixes[row - 1]
                length = common_length(rows, i << FLOOR_SHIFT, above, length, rows.span - above)
            else:
                length = 0
            floors[i] = length


def sign_rows(Part part not None, int8_t[::1] column not None):
    """Turn the marks of productive rows into the signed column; give its large contexts."""
    cdef Rows local = part.rows
    cdef const Rows* rows = &local
    cdef int64_t row, depth, size = 0, context = rows.order - 1
    cdef int8_t productive
    cdef bint joins
    cdef array.array large = array.array("I")
    with nogil:
        for row in range(rows.count):
            depth = shared_length(rows, row, context)
            productive = column[row]
            joins = productive & (depth >= context)
            if size > 127 and not joins:
                with gil:
                    large.extend((row - size, size))
            size = size * joins + 1
            # On a context's first row, the second store wins.
            column[row] = max(1 - size, <int64_t>ESCAPE)
            column[row + 1 - size] = (size if size <= 127 else <int64_t>ESCAPE) * productive
            size *= productive
    if size > 127:
        large.extend((rows.count - size, size))
    return large
