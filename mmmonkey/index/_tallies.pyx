"""The sizes of the groups of equal n-grams, for many n in one pass over the LCP array.

Each row is tied to the row above at some level. Rows that share n tokens are tied at level 2n,
and at 2n + 1 if both go on. So the runs of ties from 2n up are the repeated n-grams, and those
from 2n + 1 up are the same as contexts. Whether a tie is higher or lower than the last is close
to random, so the loops choose by arithmetic and seldom branch.
"""

cimport cython
from libc.math cimport log2
from libc.stdint cimport int64_t, uint8_t
from libc.time cimport time_t

import numpy as np

from ..suffixes._merging cimport Merge, Run
from ..suffixes._part cimport (
    ENDED, PLCP_SHIFT, SATURATED, Part, SuffixArray, address_of, confirm_parts, long_lcp,
    peek_suffix, suffix_at, token_at,
)
from ..support._interrupts cimport heed_interrupt
from ..support._machine cimport prefetch
from ..support._pages cimport confirm, touch_all
from ._groups cimport BLOCK, FEW_LEVELS, Group, Sweep, Tie, close_by_stack, close_by_sweeps


cdef enum:
    AHEAD = 16


@cython.final
cdef class NgramSizes:
    """Tallies the groups of two or more rows, for n from `base + 1` to `top`.

    Levels are counted from the one below those.

    In `sizes`, column c counts the groups of c rows. Groups of `width` or more are counted in
    column 0, their rows in column 1, and their c log2 c in `weights`. Both hold differences:
    a level's tally is the sum from that level to the last.
    """

    cdef readonly object sizes, weights
    cdef int64_t[:, ::1] size_cells
    cdef double[::1] weight_cells
    cdef int64_t base, top, width
    cdef int64_t level  # of the last tie
    cdef int64_t[:, ::1] open  # for each level's unfinished group, the outer level and first row
    cdef Sweep sweep  # in place of `open`, if the levels are few
    cdef int64_t[:, ::1] closed

    def __cinit__(self, int64_t base, int64_t top, int64_t width):
        levels = 2 * (top - base)
        self.base, self.top, self.width = base, top, width
        self.size_cells = self.sizes = np.zeros((levels, width), np.int64)
        self.weight_cells = self.weights = np.zeros(levels)
        self.open = np.zeros((levels, 2), np.int64)
        self.closed = np.zeros((levels + BLOCK + 2, 3), np.int64)

    def scan(self, Part part not None, int64_t start, int64_t stop):
        """Take in rows that no group runs into or out of."""
        cdef Tie ties[BLOCK + 1]
        cdef uint8_t levels[256]
        cdef int64_t row = start + 1, end, size, ahead
        cdef int byte
        cdef time_t heard = 0
        for byte in range(256):
            levels[byte] = self.level_of(byte & SATURATED, byte >= ENDED)
        with nogil:
            while row < stop:
                end = min(row + BLOCK, stop)
                touch_all(&part.sa.pages, part.sa.lcp + row, part.sa.lcp + end - 1)
                for ahead in range(end, end + BLOCK, 64):
                    prefetch(part.sa.lcp + ahead)
                if self.top <= SATURATED:
                    size = changes(part.sa.lcp, levels, row, end, self.level, ties)
                else:
                    size = self.long_changes(&part.sa, levels, row, end, ties)
                self.take(ties, size)
                row = end
                heed_interrupt(&heard)
            ties[0] = Tie(0, stop)
            self.take(ties, 1)
        confirm(&part.sa.pages)

    def scan_merged(self, Merge merge not None):
        """Take in the rows of several parts. The merge must tell `top` tokens apart."""
        cdef Tie ties[BLOCK + 2]
        cdef int64_t row = 0, size = 0
        cdef Run run
        cdef time_t heard = 0
        with nogil:
            while merge.pop(&run):
                ties[size] = Tie(self.level_of(run.lcp, run.ended), row)
                ties[size + 1] = Tie(self.level_of(self.top, False), row + 1)
                size += 1 + (run.size > 1)
                row += run.size
                if size >= BLOCK:
                    self.take(ties, size)
                    size = 0
                    heed_interrupt(&heard)
            ties[size] = Tie(0, row)
            self.take(ties, size + 1)
        confirm_parts(merge.parts)

    cdef inline int64_t level_of(self, int64_t lcp, bint ended) noexcept nogil:
        return max(min(2 * lcp + (not ended), 2 * self.top) - 2 * self.base - 1, 0)

    cdef int64_t long_changes(
        self, const SuffixArray* sa, const uint8_t* levels, int64_t start, int64_t stop, Tie* ties
    ) noexcept nogil:
        """As `changes`, with what saturated rows really share."""
        cdef int64_t row, ahead, length, level, last = self.level, size = 0
        for row in range(start, stop):
            ahead = min(row + AHEAD, sa.count - 1)
            if sa.lcp[ahead] == SATURATED:
                prefetch(sa.plcp + (peek_suffix(sa, ahead) >> PLCP_SHIFT))
                prefetch(address_of(sa, peek_suffix(sa, ahead) + <int64_t>SATURATED))
            level = levels[sa.lcp[row]]
            if sa.lcp[row] == SATURATED:
                length = long_lcp(sa, row, self.top)
                level = self.level_of(
                    length,
                    length < self.top and token_at(sa, suffix_at(sa, row - 1) + length) == 0,
                )
            ties[size] = Tie(level, row)
            size += level != last
            last = level
        return size

    cdef void take(self, const Tie* ties, int64_t size) noexcept nogil:
        cdef Group* groups = <Group*>&self.closed[0, 0]
        cdef int64_t* sizes = &self.size_cells[0, 0]
        cdef Group group
        cdef int64_t i, count, width = self.width
        cdef double weight
        if self.open.shape[0] <= FEW_LEVELS:
            count = close_by_sweeps(ties, size, self.level, &self.sweep, groups)
        else:
            count = close_by_stack(ties, size, self.level, <Tie*>&self.open[0, 0], groups)
        for i in range(count):
            group = groups[i]
            if group.size < width:
                sizes[group.level * width + group.size] += 1
                sizes[group.outer * width + group.size] -= 1
                continue
            weight = group.size * log2(<double>group.size)
            self.weight_cells[group.level] += weight
            self.weight_cells[group.outer] -= weight
            sizes[group.level * width] += 1
            sizes[group.outer * width] -= 1
            sizes[group.level * width + 1] += group.size
            sizes[group.outer * width + 1] -= group.size
        if size:
            self.level = ties[size - 1].level


cdef int64_t changes(
    const uint8_t* lcp, const uint8_t* levels, int64_t start, int64_t stop, int64_t last,
    Tie* ties,
) noexcept nogil:
    """The ties whose level differs from the last."""
    cdef int64_t row, level, size = 0
    for row in range(start, stop):
        level = levels[lcp[row]]
        ties[size] = Tie(level, row)
        size += level != last
        last = level
    return size
