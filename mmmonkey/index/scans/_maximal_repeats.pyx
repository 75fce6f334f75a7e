"""Maximal repeats: passages that occur less often if they are made longer at either end.

They are found by a bottom-up walk of the LCP intervals (Abouelhoda, Kurtz and Ohlebusch, 2004).
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.time cimport time_t

import numpy as np

from ...suffixes._merged_rows cimport MergedRows, Run
from ...suffixes._part cimport (
    ROWS_AHEAD, SATURATED, Parts, SuffixArray, address_of, common_token_at, confirm_parts, lcp_at,
    peek_least_lcp, peek_suffix,
)
from ...suffixes._binary_search cimport previous_break
from ...support._growable cimport grown
from ...support._interrupts cimport heed_interrupt
from ...support._machine cimport lowest_bit, prefetch, set_bits


cdef enum:
    MARKS_AT_ONCE = 256


cdef struct OpenInterval:  # an LCP interval: rows that share `length` tokens
    int64_t length
    int64_t count
    int64_t before  # the token before all the rows, or 0 if they have none in common


@cython.final
cdef class RepeatScan:
    """Finds the maximal repeats of at least `least` tokens. `merge` must compare whole rows.

    It sets a bit in `marks` for each position at which `least` repeated tokens start. `offsets` has
    the bit at which each part begins.
    """

    cdef MergedRows merge
    cdef int64_t least
    cdef uint8_t[::1] marks
    cdef const int64_t[::1] offsets
    cdef OpenInterval* nest  # the groups that are still open, each inside the one before
    cdef int64_t depth, capacity
    cdef OpenInterval last  # the row or the group that has just ended
    cdef int64_t lcp  # between it and the row `ahead`
    cdef Run ahead
    cdef int64_t shortest  # the least length that can still be among the best
    cdef int64_t passed  # rows read so far, in all parts
    cdef int64_t[:, ::1] latest  # for each part: `passed` at its last row, and the row after that
    cdef int64_t to_mark[MARKS_AT_ONCE]
    cdef int waiting
    cdef time_t heard

    def __cinit__(self, MergedRows merge not None, int64_t least, marks, offsets):
        self.merge, self.least, self.marks, self.offsets = merge, least, marks, offsets
        self.latest = np.zeros((merge.parts.count, 2), np.int64)
        merge.pop(&self.ahead)

    def __dealloc__(self):
        free(self.nest)

    def take(self, bint by_count, int64_t first, int64_t second, int64_t limit):
        """Return up to `limit` more repeats that rank above `(first, second)`.

        Repeats rank by (length, count), or by (count, length) with `by_count`. Each result has
        those two figures, and then where the repeat's rows stop in each part, or 0 if it has none.
        """
        table = np.zeros((limit, 2 + self.merge.parts.count), np.int64)
        cdef int64_t[:, ::1] cells = table
        cdef int64_t size = 0, major, minor, part
        self.shortest = 0 if by_count else first
        with nogil:
            while size < limit and self.close_group():
                major = self.last.count if by_count else self.last.length
                minor = self.last.length if by_count else self.last.count
                if self.last.before == 0 and (major > first or (major == first and minor > second)):
                    cells[size, 0], cells[size, 1] = major, minor
                    for part in range(self.latest.shape[0]):
                        if self.latest[part, 0] > self.passed - self.last.count:
                            cells[size, 2 + part] = self.latest[part, 1]
                    size += 1
            self.mark()
        confirm_parts(self.merge.parts)
        return table[:size]

    cdef int close_group(self) except -1 nogil:
        """Read on until a group ends, and leave it in `last`. Return False if none is left."""
        cdef OpenInterval* inner
        while True:
            inner = &self.nest[self.depth - 1] if self.depth else NULL
            if inner and inner.length >= self.lcp:
                inner.count += self.last.count
                inner.before = inner.before if inner.before == self.last.before else 0
                if inner.length > self.lcp:
                    self.last = inner[0]
                    self.depth -= 1
                    return True
            elif self.lcp:
                self.open_group()
            if not self.read_row():
                return False

    cdef int open_group(self) except -1 nogil:
        if self.depth == self.capacity:
            self.nest = <OpenInterval*>grown(self.nest, &self.capacity, sizeof(OpenInterval))
        self.nest[self.depth] = self.last
        self.nest[self.depth].length = self.lcp
        self.depth += 1
        return 0

    cdef int read_row(self) except -1 nogil:
        cdef Run run = self.ahead
        cdef const SuffixArray* sa = &self.merge.parts.sa[run.part]
        cdef int64_t position
        if run.size == 0:
            return False
        self.passed += 1
        if self.passed & 255 == 0:
            heed_interrupt(&self.heard)
        if not self.merge.pop(&self.ahead):
            self.ahead.size = self.ahead.lcp = 0
        if run.row + ROWS_AHEAD + 1 < sa.count:
            self.prefetch_row(run.part, run.row + ROWS_AHEAD)
        self.lcp = self.ahead.lcp if self.ahead.lcp >= self.least else 0
        if self.lcp or self.depth:
            position = min(run.position, sa.span - 1)
            self.to_mark[self.waiting] = self.offsets[run.part] + position
            self.waiting += 1
            if self.waiting == MARKS_AT_ONCE:
                self.mark()
            self.last = OpenInterval(0, 1, 0)
            self.latest[run.part, 0], self.latest[run.part, 1] = self.passed, run.row + 1
            if sa.origin + position and max(run.lcp, self.lcp) >= self.shortest:
                self.last.before = common_token_at(sa, position - 1)
        return True

    cdef void mark(self) noexcept nogil:
        """Set the waiting marks in a batch, since an atomic write waits for all earlier reads."""
        cdef int i
        for i in range(self.waiting):
            set_bits(&self.marks[self.to_mark[i] >> 3], 1 << (self.to_mark[i] & 7))
        self.waiting = 0

    cdef void prefetch_row(self, int64_t part, int64_t row) noexcept nogil:
        """Prefetch a row's mark if it may be in a repeat, and its previous token if needed."""
        cdef const SuffixArray* sa = &self.merge.parts.sa[part]
        cdef int64_t position = peek_suffix(sa, row), below = peek_suffix(sa, row + 1)
        if max(sa.lcp[row], sa.lcp[row + 1]) < min(self.least, <int64_t>SATURATED):
            return
        prefetch(&self.marks[0] + ((self.offsets[part] + position) >> 3))
        if self.shortest <= max(peek_least_lcp(sa, position), peek_least_lcp(sa, below)):
            prefetch(address_of(sa, position - 1))


def first_alike(Parts parts not None, Py_ssize_t part, int64_t row, int64_t length):
    """Return the first row that begins with the same `length` tokens as `row`."""
    cdef const SuffixArray* sa = &parts.sa[part]
    with nogil:
        if length <= SATURATED:
            row = previous_break(sa, row, 0, length)
        while row and lcp_at(sa, row, length) == length:
            row -= 1
    confirm_parts(parts)
    return row


def covered_by(const uint64_t[::1] marks not None, int64_t length):
    """Count the positions that are at a set bit, or less than `length` after one."""
    cdef int64_t i, position, end = 0, total = 0
    cdef uint64_t word
    with nogil:
        for i in range(marks.shape[0]):
            word = marks[i]
            while word:
                position = 64 * i + lowest_bit(word)
                total += position + length - max(position, end)
                end = position + length
                word &= word - 1
    return total
