"""The sizes of the groups of equal n-grams, for many n in one pass over the LCP array.

A *tie* links a row to the row above, and has a level: 2n if they share n tokens, or 2n + 1 if both
also continue past those. A *group* is a run of rows tied at some level or higher. So the groups at
level 2n are the repeated n-grams, and those at 2n + 1 are the repeated contexts of n tokens.
Whether a tie is higher or lower than the last is nearly random, so the loops seldom branch.
"""

cimport cython
from libc.math cimport log2
from libc.stdint cimport int64_t, uint8_t
from libc.time cimport time_t

import numpy as np

from ...suffixes._merged_rows cimport MergedRows, Run
from ...suffixes._part cimport (
    ENDED, SATURATED, Part, SuffixArray, confirm_parts, long_lcp, prefetch_long_lcps, suffix_at,
    token_at,
)
from ...support._interrupts cimport heed_interrupt
from ...support._machine cimport prefetch
from ...support._pages cimport confirm, touch_all
from ._lcp_groups cimport BLOCK, FEW_LEVELS, Group, Sweep, Tie, close_by_stack, close_by_sweeps
from ._lcp_ties cimport BitPlaces, changes, fill_levels, list_bit_places, take_out_pairs


cdef BitPlaces BIT_PLACES
list_bit_places(&BIT_PLACES)


@cython.final
cdef class NgramSizes:
    """Tallies the groups of two or more rows, for n from `base + 1` to `top`.

    Levels are renumbered, so that 0 is the level just below that range.

    `sizes[c]` counts the groups of c rows at each level. Groups of `width` or more are counted in
    `sizes[0]`, their rows in `sizes[1]`, and their c log2 c in `weights`. All are stored as
    differences: a level's tally is the sum from that level to the last.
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
        self.size_cells = self.sizes = np.zeros((width, levels), np.int64)
        self.weight_cells = self.weights = np.zeros(levels)
        self.open = np.zeros((levels, 2), np.int64)
        self.closed = np.zeros((levels + BLOCK + 2, 3), np.int64)

    def scan(self, Part part not None, int64_t start, int64_t stop):
        """Tally a range of one part's rows. No group may cross either end of the range."""
        cdef Tie ties[BLOCK + 1]
        cdef int64_t row = start + 1, end, size, ahead
        cdef time_t heard = 0
        with nogil:
            while row < stop:
                end = min(row + BLOCK, stop)
                touch_all(&part.sa.pages, part.sa.lcp + row, part.sa.lcp + end - 1)
                for ahead in range(end, end + BLOCK, 64):
                    prefetch(part.sa.lcp + ahead)
                if self.top <= SATURATED:
                    size = self.short_changes(&part.sa, row, end, ties)
                else:
                    size = self.long_changes(&part.sa, row, end, ties)
                self.take(ties, size)
                row = end
                heed_interrupt(&heard)
            ties[0] = Tie(0, stop)
            self.take(ties, 1)
        confirm(&part.sa.pages)

    def scan_merged(self, MergedRows merge not None):
        """Tally the rows of several parts. The merge must compare at least `top` tokens."""
        cdef Tie ties[BLOCK + 2]
        cdef int64_t row = 0, size = 0
        cdef bint ended
        cdef Run run, above = Run(0, 0, 0, 0, 0)
        cdef time_t heard = 0
        with nogil:
            while merge.pop(&run):
                # The row above is at least as long as its own LCP, which often saves reading it.
                ended = max(above.lcp, self.base + 1) <= run.lcp < self.top and not token_at(
                    &merge.parts.sa[above.part], above.position + run.lcp
                )
                ties[size] = Tie(self.level_of(run.lcp, ended), row)
                ties[size + 1] = Tie(self.level_of(self.top, False), row + 1)
                size += 1 + (run.size > 1)
                row, above = row + run.size, run
                if size >= BLOCK:
                    self.take(ties, size)
                    size = 0
                    heed_interrupt(&heard)
            ties[size] = Tie(0, row)
            self.take(ties, size + 1)
        confirm_parts(merge.parts)

    cdef inline int64_t level_of(self, int64_t lcp, bint ended) noexcept nogil:
        return max(min(2 * lcp + (not ended), 2 * self.top) - 2 * self.base - 1, 0)

    cdef int64_t short_changes(
        self, const SuffixArray* sa, int64_t start, int64_t stop, Tie* ties
    ) noexcept nogil:
        """Tally the groups of two, and then list the ties at which the level changes."""
        cdef uint8_t buffer[1 + BLOCK]
        cdef uint8_t* levels = buffer + 1
        buffer[0] = self.level
        fill_levels(sa.lcp + start, stop - start, 2 * self.base + 1, 2 * self.top, levels)
        take_out_pairs(&BIT_PLACES, levels, stop - start, &self.size_cells[2, 0])
        return changes(&BIT_PLACES, levels, stop - start, start, ties)

    cdef int64_t long_changes(
        self, const SuffixArray* sa, int64_t start, int64_t stop, Tie* ties
    ) noexcept nogil:
        """List the ties at which the level changes, using the true LCPs of saturated rows."""
        cdef int64_t row, length, level, last = self.level, size = 0
        for row in range(start, stop):
            prefetch_long_lcps(sa, row, self.top)
            level = self.level_of(sa.lcp[row] & SATURATED, sa.lcp[row] >= ENDED)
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
        cdef int64_t i, count, width = self.width, levels = self.open.shape[0]
        cdef double weight
        if levels <= FEW_LEVELS:
            count = close_by_sweeps(ties, size, self.level, &self.sweep, groups)
        else:
            count = close_by_stack(ties, size, self.level, <Tie*>&self.open[0, 0], groups)
        for i in range(count):
            group = groups[i]
            if group.size < width:
                sizes[group.size * levels + group.level] += 1
                sizes[group.size * levels + group.outer] -= 1
                continue
            weight = group.size * log2(<double>group.size)
            self.weight_cells[group.level] += weight
            self.weight_cells[group.outer] -= weight
            sizes[group.level] += 1
            sizes[group.outer] -= 1
            sizes[levels + group.level] += group.size
            sizes[levels + group.outer] -= group.size
        if size:
            self.level = ties[size - 1].level
