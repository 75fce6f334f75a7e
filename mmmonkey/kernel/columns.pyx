# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Filling a part's columns from its tokens and its suffix array."""

from cpython cimport array
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

import array

import numpy as np

from .machine cimport highest_bit, lowest_bit, prefetch
from .part cimport (
    ENDED, FLOOR_SHIFT, KEY_SHIFT, SATURATED, Part, Rows, address_of, common_length, has_tokens,
    prefetch_suffix, shared_length, suffix_at, token_at,
)


cdef enum:
    AHEAD = 32


def measure_rows(
    Part part not None,
    int64_t start,
    int64_t stop,
    uint8_t[::1] shared not None,
    uint64_t[::1] signs not None,
    uint64_t[::1] keys not None,
    uint32_t[::1] rows_at not None,
):
    """All that needs a row's text, in one visit.

    `signs` gets a mark for each row with a whole n-gram, so `start` is a multiple of 64.
    `rows_at` gets the row of each floor's position.
    """
    cdef Rows local = part.rows
    cdef const Rows* rows = &local
    cdef int64_t row, position, above, length, line
    cdef const uint8_t* ahead
    cdef bint ended
    with nogil:
        above = suffix_at(rows, start - 1) if start else rows.length
        for row in range(start, stop):
            # Asking for all that may be needed is faster than guessing from the last length.
            ahead = address_of(rows, suffix_at(rows, min(row + AHEAD, rows.count - 1)))
            for line in range(3 + 2 * (rows.shift > 0)):
                prefetch(ahead + 64 * line)
            position = suffix_at(rows, row)
            length = common_length(rows, position, above, 0, SATURATED)
            ended = 0 < length < SATURATED and token_at(rows, above + length) == 0
            shared[row] = length | (ENDED if ended else 0)
            signs[2 * (row >> 6)] |= <uint64_t>has_tokens(rows, position, rows.order) << (row & 63)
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
            prefetch_suffix(rows, floors[min(i + 2 * AHEAD, last)])
            row = floors[min(i + AHEAD, last)] if i < last else 0
            prefetch(address_of(rows, suffix_at(rows, max(row - 1, 0))))
            row = floors[i]
            length = max(length - (1 << FLOOR_SHIFT), 0)
            if row:
                above = suffix_at(rows, row - 1)
                length = common_length(rows, i << FLOOR_SHIFT, above, length, rows.span - above)
            else:
                length = 0
            floors[i] = length


def sign_rows(Part part not None, uint64_t[::1] signs not None):
    """Turn the marks of productive rows into the signed column; give its large contexts."""
    cdef Rows local = part.rows
    cdef const Rows* rows = &local
    cdef int64_t word, row, first = 0, context = rows.order - 1
    cdef uint64_t productive, above = 0, later
    cdef bint is_large = False
    cdef array.array large = array.array("I")
    with nogil:
        for word in range(signs.shape[0] // 2):
            productive, later = signs[2 * word], 0
            for row in range(64 * word, min(64 * word + 64, rows.count)):
                later |= <uint64_t>(shared_length(rows, row, context) >= context) << (row & 63)
            later &= productive & (productive << 1 | above >> 63)
            signs[2 * word], signs[2 * word + 1], above = productive & ~later, later, productive
            if is_large and ~later:
                with gil:
                    large.extend((first, 64 * word + lowest_bit(~later) - first))
            is_large = not ~later
            first = 64 * word + highest_bit(~later) if ~later else first
    return large


def pack_suffixes(uint32_t[::1] suffixes not None, int bits):
    """Pack all but the last three in place, and give the packed bytes, with 8 zeros after them."""
    cdef uint64_t held = 0
    cdef int64_t i, size = 0, count = suffixes.shape[0] - 3
    cdef int filled = 0
    with nogil:
        for i in range(count):
            held |= <uint64_t>suffixes[i] << filled
            filled += bits
            suffixes[size] = held
            size += filled >> 5
            held >>= filled & 32
            filled &= 31
    packed = np.asarray(suffixes)
    packed[size : size + 3] = 0
    suffixes[size] = held
    return packed.view(np.uint8)[: (count * bits + 7) // 8 + 8]
