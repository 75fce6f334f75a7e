"""A prefilter for many phrases at once, which looks only at letters and digits."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

import numpy as np

from ...text._utf8 cimport read_character


cpdef enum:
    FILTER_BITS = 18


def may_hold(
    const uint8_t[::1] text,
    const int64_t[::1] starts,
    const int64_t[::1] ends,
    const uint64_t[::1] table,
    const uint64_t[::1] masks,
    const uint8_t[::1] filter,
    const uint64_t[::1] openings,
):
    """Mark the spans whose letters contain one of `openings`, sorted prefixes of up to 8 bytes.

    `table` has each character's letters, from the lowest byte up, below a sentinel bit. It has 0
    for an unknown character, which lets the span pass. `masks` has a mask for each prefix length.
    """
    found = np.zeros(starts.shape[0], bool)
    cdef uint8_t[::1] cells = found.view(np.uint8)
    cdef int64_t span, at, end, i
    cdef uint64_t letters, last
    cdef bint is_found
    with nogil:
        for span in range(starts.shape[0]):
            at, end, last, is_found = starts[span], ends[span], 0, False
            while at < end and not is_found:
                letters = table[read_character(&text[0], &at, end)]
                is_found = not letters
                while letters > 1:
                    last, letters = last << 8 | letters & 0xFF, letters >> 8
                    for i in range(masks.shape[0]):
                        if filter[place_in_filter(last & masks[i])]:
                            is_found |= has(&openings[0], openings.shape[0], last & masks[i])
            cells[span] = is_found
    return found


cpdef inline uint64_t place_in_filter(uint64_t opening) noexcept nogil:
    return opening * 0x9E3779B97F4A7C15ULL >> (64 - FILTER_BITS)


cdef bint has(const uint64_t* values, int64_t count, uint64_t value) noexcept nogil:
    while count > 1:
        if values[count >> 1] <= value:
            values += count >> 1
        count -= count >> 1
    return values[0] == value
