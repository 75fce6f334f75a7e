"""Kernels that recompute a part's columns from its tokens and suffix array, to check them."""

from cpython cimport array
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

import array

from ...support._machine cimport highest_bit, lowest_bit, prefetch, unsigned_t
from .._part cimport (
    ENDED, KEY_SHIFT, PLCP_SHIFT, SATURATED, Part, SuffixArray, address_of, common_length,
    has_tokens, lcp_at, prefetch_suffix, suffix_at, token_at,
)


cdef enum:
    AHEAD = 32


def measure_rows(
    Part part not None,
    int64_t start,
    int64_t stop,
    uint8_t[::1] lcp not None,
    uint64_t[::1] signs not None,
    uint64_t[::1] keys not None,
    uint64_t[::1] rows_at not None,
):
    """Compute, in one pass, everything that needs a row's text.

    `signs` gets a bit for each row with a whole n-gram, so `start` must be a multiple of 64.
    `rows_at` gets the row of each PLCP sample's position.
    """
    cdef SuffixArray local = part.sa
    cdef const SuffixArray* sa = &local
    cdef int64_t row, position, above, length, line
    cdef const uint8_t* ahead
    cdef bint ended
    with nogil:
        above = suffix_at(sa, start - 1) if start else sa.length
        for row in range(start, stop):
            # Prefetching all that may be needed is faster than guessing from the last length.
            ahead = address_of(sa, suffix_at(sa, min(row + AHEAD, sa.count - 1)))
            for line in range(3 + 2 * (sa.shift > 0)):
                prefetch(ahead + 64 * line)
            position = suffix_at(sa, row)
            length = common_length(sa, position, above, 0, SATURATED)
            ended = 0 < length < SATURATED and token_at(sa, above + length) == 0
            lcp[row] = length | (ENDED if ended else 0)
            signs[2 * (row >> 6)] |= <uint64_t>has_tokens(sa, position, sa.order) << (row & 63)
            if row & ((1 << KEY_SHIFT) - 1) == 0:
                keys[row >> KEY_SHIFT] = key_at(sa, position)
            if position & ((1 << PLCP_SHIFT) - 1) == 0:
                rows_at[min(position >> PLCP_SHIFT, sa.plcp_count - 1)] = row
            above = position


cdef inline uint64_t key_at(const SuffixArray* sa, int64_t position) noexcept nogil:
    cdef uint64_t key = 0, token
    cdef int i
    for i in range(1, sa.key_tokens + 1):
        token = token_at(sa, position + i)
        if token == 0:
            break
        key |= token << (64 - i * sa.key_bits)
    return key


def measure_plcp(
    Part part not None, const uint64_t[::1] rows_at not None, uint32_t[::1] plcp not None
):
    """Compute the sampled PLCP: the LCP of each sampled position's row with the row above.

    From one position to the next, the LCP falls by at most 1, so no comparison starts over. That
    holds only while the row above stays in the part, so a sample is cut off at the part's end.
    """
    cdef const SuffixArray* sa = &part.sa
    cdef int64_t i, row, above, length = 0, last = plcp.shape[0] - 1
    with nogil:
        for i in range(last + 1):
            prefetch_suffix(sa, rows_at[min(i + 2 * AHEAD, last)])
            row = rows_at[min(i + AHEAD, last)] if i < last else 0
            prefetch(address_of(sa, suffix_at(sa, max(row - 1, 0))))
            row = rows_at[i]
            length = max(length - (1 << PLCP_SHIFT), 0)
            if row:
                above = suffix_at(sa, row - 1)
                length = common_length(sa, i << PLCP_SHIFT, above, length, sa.span - above)
            else:
                length = 0
            plcp[i] = min(length, 0xFFFFFFFFLL)


def sign_rows(Part part not None, uint64_t[::1] signs not None):
    """Turn the bits of rows with a whole n-gram into the signed column, and return `large`."""
    cdef SuffixArray local = part.sa
    cdef const SuffixArray* sa = &local
    cdef int64_t word, row, first = 0, context = sa.order - 1
    cdef uint64_t productive, above = 0, later
    cdef bint is_large = False
    cdef array.array large = array.array("Q")
    with nogil:
        for word in range(signs.shape[0] // 2):
            productive, later = signs[2 * word], 0
            for row in range(64 * word, min(64 * word + 64, sa.count)):
                later |= <uint64_t>(lcp_at(sa, row, context) >= context) << (row & 63)
            later &= productive & (productive << 1 | above >> 63)
            signs[2 * word], signs[2 * word + 1], above = productive & ~later, later, productive
            if is_large and ~later:
                with gil:
                    large.extend((first, 64 * word + lowest_bit(~later) - first))
            is_large = not ~later
            first = 64 * word + highest_bit(~later) if ~later else first
    return large


def tally(const unsigned_t[::1] numbers not None, uint32_t[::1] counts not None, uint32_t first=0):
    """Count the numbers from `first` on, like `numpy.bincount`. The last bin takes all others."""
    cdef uint32_t last = counts.shape[0] - 1
    cdef Py_ssize_t i
    with nogil:
        for i in range(numbers.shape[0]):
            counts[min(<uint32_t>(numbers[i] - first), last)] += 1
