"""Finding the first occurrence of each repeated token sequence.

Positions are those of the whole corpus. `offsets` has the position at which each part begins.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.time cimport time_t

import numpy as np

from ...suffixes._merged_rows cimport MergedRows, Run
from ...suffixes._part cimport (
    SATURATED, Parts, SuffixArray, confirm_parts, lcp_at, lcp_byte, suffix_at,
)
from ...suffixes._binary_search cimport next_break
from ...support._bits cimport bits_in, has_bit
from ...support._interrupts cimport heed_interrupt
from ...support._machine cimport set_bits


cdef inline int64_t last_at_most(const int64_t[::1] values, int64_t value) noexcept nogil:
    cdef int64_t low = 0, high = values.shape[0], middle
    while high - low > 1:
        middle = (low + high) >> 1
        if values[middle] <= value:
            low = middle
        else:
            high = middle
    return low


cdef class CopyScan:
    """Visits each group of rows that begin with the same `length` tokens. It is thread-safe.

    Only a `kept` position can be a group's first copy. The scan sets the bit in `marks` for each
    position in a later document than that copy. It finds documents by rank in `ends`, a bit vector
    of the documents' final 0s.

    If `asked` is given, it lists ascending positions, whose bits are already set in `marks`. The
    scan then fills `answers` with the first position of each one's group.
    """

    cdef Parts parts
    cdef const int64_t[::1] offsets, asked
    cdef int64_t length
    cdef const uint64_t[::1] kept
    cdef const uint64_t[:, ::1] ends
    cdef uint64_t[::1] marks
    cdef int64_t[::1] answers
    cdef bint is_asked

    def __cinit__(
        self, Parts parts not None, offsets, length, kept, ends, marks, asked=None, answers=None
    ):
        self.parts, self.offsets, self.length, self.ends = parts, offsets, length, ends
        self.kept, self.marks, self.is_asked = kept, marks, asked is not None
        if self.is_asked:
            self.asked, self.answers = asked, answers

    def through(self, starts, stops):
        """Scan the rows from `starts` to `stops` in each part."""
        if self.parts.count == 1:
            self.through_one(starts[0], stops[0])
        else:
            self.through_all(MergedRows(self.parts, self.length, starts, stops))
        confirm_parts(self.parts)

    cdef int through_one(self, int64_t row, int64_t stop) except -1:
        """Scan a single part. It needs no merge, so a row in no group costs only its LCP."""
        cdef const SuffixArray* sa = self.parts.sa
        cdef int64_t length = self.length, least = min(length, <int64_t>SATURATED)
        cdef Run run = Run(0, 0, 0, 0, False)
        with nogil:
            while row < stop:
                run.row, row = row, row + 1
                if row == stop or lcp_byte(sa, row) & SATURATED < least:
                    continue
                if length <= SATURATED:
                    row = next_break(sa, row, stop, length)
                while row < stop and lcp_at(sa, row, length) == length:
                    row += 1
                run.size = row - run.row
                self.visit(&run, 1)
        return 0

    cdef int through_all(self, MergedRows merge) except -1:
        cdef uint8_t[::1] memory = np.empty(self.parts.count * sizeof(Run), np.uint8)
        cdef Run* group = <Run*>&memory[0]
        cdef Run run
        cdef int64_t count = 0, passed = 0
        cdef time_t heard = 0
        with nogil:
            while merge.pop(&run):
                if run.lcp < self.length or count == self.parts.count:
                    self.visit(group, count)
                    count = 0
                group[count], count, passed = run, count + 1, passed + 1
                if passed & 4095 == 0:
                    heed_interrupt(&heard)
            self.visit(group, count)
        return 0

    cdef void visit(self, const Run* group, int64_t count) noexcept nogil:
        cdef int64_t i, row, position, document, first = -1
        cdef uint8_t* marks = <uint8_t*>&self.marks[0]
        if count == 1 and group.size == 1:
            return
        for i in range(count):
            for row in range(group[i].row, group[i].row + group[i].size):
                position = self.position_of(group[i].part, row)
                if (first < 0 or position < first) and has_bit(&self.kept[0], position):
                    first = position
        if first < 0:
            return
        document = self.document_at(first)
        for i in range(count):
            for row in range(group[i].row, group[i].row + group[i].size):
                position = self.position_of(group[i].part, row)
                if self.is_asked:
                    if has_bit(&self.marks[0], position):
                        self.answers[last_at_most(self.asked, position)] = first
                elif position > first and self.document_at(position) != document:
                    set_bits(marks + (position >> 3), 1 << (position & 7))

    cdef inline int64_t document_at(self, int64_t position) noexcept nogil:
        cdef uint64_t below = (<uint64_t>1 << (position & 63)) - 1
        return self.ends[position >> 6, 1] + bits_in(self.ends[position >> 6, 0] & below)

    cdef inline int64_t position_of(self, int64_t part, int64_t row) noexcept nogil:
        cdef const SuffixArray* sa = &self.parts.sa[part]
        return self.offsets[part] + min(suffix_at(sa, row), sa.span - 1)
