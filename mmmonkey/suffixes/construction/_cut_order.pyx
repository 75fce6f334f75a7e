"""Comparing every suffix before a cut with the suffix at the cut, in linear time."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

import numpy as np

from ...support._machine cimport unsigned_t


cdef enum:
    UNDECIDED = 2


def compare_with_cut(const unsigned_t[::1] tokens not None, int64_t cut):
    """Return flags and a period. A position's flag is 1 if its suffix is greater than the cut's.

    Comparisons stop after `2 * cut` tokens. A suffix that is still equal then gets a 2, and shows
    that the text is periodic. If there is no such suffix, the period is 0. This is the Z algorithm,
    with the pattern's own table filled lazily.
    """
    greater = np.empty(cut, np.uint8)
    cdef uint8_t[::1] cells = greater
    cdef uint32_t[::1] repeats = np.empty(cut + 1, np.uint32)
    cdef const unsigned_t* text = &tokens[0]
    cdef const unsigned_t* pattern = text + cut
    cdef int64_t limit = 2 * cut, filled = 0, period = 0, i, length
    cdef int64_t left = 0, right = 0, own_left = 0, own_right = 0  # the furthest match so far
    with nogil:
        for i in range(cut):
            if text[i] != pattern[0]:
                cells[i] = text[i] > pattern[0]
                continue
            length = 0
            if i < right:
                while filled < i - left:
                    filled += 1
                    if filled < own_right:
                        length = min(<int64_t>repeats[filled - own_left], own_right - filled)
                    repeats[filled] = extend(pattern + filled, pattern, length, limit - filled)
                    if filled + repeats[filled] > own_right:
                        own_left, own_right = filled, filled + repeats[filled]
                    length = 0
                length = min(<int64_t>repeats[i - left], right - i)
            length = extend(text + i, pattern, length, limit)
            if i + length > right:
                left, right = i, i + length
            cells[i] = text[i + length] > pattern[length]
            if length == limit:
                cells[i], period = UNDECIDED, cut - i
    return greater, period


cdef inline int64_t extend(
    const unsigned_t* text, const unsigned_t* pattern, int64_t length, int64_t limit
) noexcept nogil:
    while length < limit and text[length] == pattern[length] and pattern[length]:
        length += 1
    return length
