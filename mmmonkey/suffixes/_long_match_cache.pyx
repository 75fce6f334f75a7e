"""A cache of long matches, so that the suffixes of a duplicate share the work of comparing it.

A match is keyed by the distance between its two copies and by a few positions inside it: the
multiples of the largest step that is not longer than the match. Each step is four times the last,
so a match takes few entries, however long it is.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint64_t

import numpy as np

from ..support._machine cimport prefetch


cdef enum:
    NARROWEST_STEP = 128


@cython.final
cdef class LongMatchCache:
    """A cache for one text and one thread at a time. Callers count tokens read in `compared`."""

    def __cinit__(self, int64_t memory):
        self.slots = min(max(memory // <int64_t>sizeof(Duplicate), 1), 1 << 31)
        cdef uint8_t[::1] cells = np.zeros((self.slots + 1) * sizeof(Duplicate), np.uint8)
        cdef size_t skipped = -<size_t>&cells[0] % sizeof(Duplicate)  # so none spans cache lines
        self.table, self.memory = <Duplicate*>&cells[skipped], cells

    cdef void fetch(self, int64_t distance, int64_t position) noexcept nogil:
        """Prefetch the entries that `nearest` will read."""
        cdef int64_t step = self.widest_step
        while step >= NARROWEST_STEP:
            prefetch(self.slot(distance, round_up(position, step)))
            step >>= 2

    cdef Duplicate nearest(self, int64_t distance, int64_t position) noexcept nogil:
        """Find a duplicate that covers a position, or else the first that is known after it.

        If there is none, the result starts beyond any text.
        """
        cdef Duplicate known, ahead = Duplicate(distance, INT64_MAX, Match(0, 0, 0))
        cdef int64_t step = self.widest_step
        while step >= NARROWEST_STEP:
            known = self.slot(distance, round_up(position, step))[0]
            if known.distance == distance and position <= known.start + known.match.length:
                if known.start <= position:
                    return known
                if known.start < ahead.start:
                    ahead = known
            step >>= 2
        return ahead

    cdef void remember(self, Duplicate duplicate, int64_t known) noexcept nogil:
        """Store a duplicate, leaving out most of its first `known` tokens, which were not read.

        That prefix may be so long that the step for the whole match would miss the rest.
        """
        cdef int64_t start = duplicate.start + max(known - NARROWEST_STEP // 4, 0)
        cdef int64_t step = NARROWEST_STEP, point
        duplicate.match = match_from(duplicate, start)
        duplicate.start = start
        if duplicate.match.length < NARROWEST_STEP:
            return
        while 4 * step <= duplicate.match.length:
            step *= 4
        self.widest_step = max(self.widest_step, step)
        point = round_up(start, step)
        while point <= start + duplicate.match.length:
            self.slot(duplicate.distance, point)[0] = duplicate
            point += step

    cdef Duplicate* slot(self, int64_t distance, int64_t point) noexcept nogil:
        cdef uint64_t mixer = 0x9E3779B97F4A7C15ULL, key = (distance * mixer + point) * mixer
        key = (key ^ key >> 32) * mixer
        return &self.table[(key >> 32) * self.slots >> 32]


cdef inline int64_t round_up(int64_t position, int64_t step) noexcept nogil:
    return (position + step - 1) & -step
