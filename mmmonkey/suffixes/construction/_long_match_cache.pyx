"""A cache of long matches, so that the suffixes of a duplicate share the work of comparing it.

A match is filed under its distance and a few round positions inside it: the multiples of the
widest step that is not longer than it, each step being four times the last. So it takes little
room, however long it is.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

import numpy as np

from ...support._machine cimport prefetch
from ._build_tokens cimport Tokens, extend_match


cdef enum:
    MEANWHILE = 16  # tokens that can be compared while the cache's entries are fetched
    NARROWEST_STEP = 128


@cython.final
cdef class LongMatchCache:
    """For one text, and one thread at a time. `compared` counts the tokens that it read."""

    def __cinit__(self, int64_t memory):
        self.slots = min(max(memory // <int64_t>sizeof(Duplicate), 1), 1 << 31)
        cdef uint8_t[::1] cells = np.zeros((self.slots + 1) * sizeof(Duplicate), np.uint8)
        cdef size_t skipped = -<size_t>&cells[0] % sizeof(Duplicate)  # so none spans cache lines
        self.table, self.memory = <Duplicate*>&cells[skipped], cells

    cdef Match long_match(
        self, const Tokens* tokens, int64_t a, int64_t b, int64_t length
    ) noexcept nogil:
        cdef int64_t distance = b - a, start = a + length, step = self.widest_step, point
        cdef Match match = Match(0, 0, 0)
        cdef Duplicate known, ahead
        ahead.start, ahead.match = tokens.length, match
        while step >= NARROWEST_STEP:
            prefetch(self.slot(distance, round_up(start, step)))
            step >>= 2
        length = extend_match(tokens, a, b, length, length + MEANWHILE)
        if a + length < start + MEANWHILE:
            return match_of(tokens, a, b, length)
        step = self.widest_step
        while step >= NARROWEST_STEP:
            known = self.slot(distance, round_up(start, step))[0]
            if known.distance == distance and start <= known.start + known.match.length:
                if known.start <= start:
                    return match_from(known, a)
                if known.start < ahead.start:
                    ahead = known
            step >>= 2

        match.length = extend_match(tokens, a, b, length, ahead.start - a)
        self.compared += match.length - length
        if a + match.length >= ahead.start:
            match = match_from(ahead, a)
        else:
            match = match_of(tokens, a, b, match.length)

        # Not from `a`: the part that was known may be so long that no step would fit the rest.
        start = max(a, start - NARROWEST_STEP // 4)
        known.distance, known.start, known.match = distance, start, match
        known.match.length -= start - a
        if known.match.length >= NARROWEST_STEP:
            step = NARROWEST_STEP
            while 4 * step <= known.match.length:
                step *= 4
            self.widest_step = max(self.widest_step, step)
            point = round_up(start, step)
            while point <= a + match.length:
                self.slot(distance, point)[0] = known
                point += step
        return match

    cdef Duplicate* slot(self, int64_t distance, int64_t point) noexcept nogil:
        cdef uint64_t mixer = 0x9E3779B97F4A7C15ULL, key = (distance * mixer + point) * mixer
        key = (key ^ key >> 32) * mixer
        return &self.table[(key >> 32) * self.slots >> 32]


cdef inline int64_t round_up(int64_t position, int64_t step) noexcept nogil:
    return (position + step - 1) & -step


cdef inline Match match_from(Duplicate duplicate, int64_t position) noexcept nogil:
    duplicate.match.length -= position - duplicate.start
    return duplicate.match
