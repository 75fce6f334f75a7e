"""Finding the first copy of a document, and of a run of tokens.

Positions are those of the whole corpus. `offsets` says at which of them each part begins.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.time cimport time_t

import numpy as np

from ..suffixes._merging cimport Merge, Run, compare_texts
from ..suffixes._part cimport (
    SATURATED, Parts, SuffixArray, address_of, common_token_at, confirm_parts, lcp_at, lcp_byte,
    suffix_at,
)
from ..suffixes._search cimport next_break
from ..support._bits cimport has_bit
from ..support._hashtable cimport extended
from ..support._interrupts cimport heed_interrupt
from ..support._machine cimport load64, set_bits
from ..support._pages cimport touch_all


cdef class FirstDocuments:
    """A hash table of documents, in which a match is always confirmed by their tokens.

    `files` has the first part of each file. `table` has a power of two of rows, each of a hash,
    and a document's start plus 1; it must never fill up.
    """

    cdef Parts files
    cdef const int64_t[::1] offsets
    cdef uint64_t[:, ::1] table
    cdef uint64_t seed

    def __cinit__(self, Parts files not None, offsets, table, uint64_t seed):
        self.files, self.offsets, self.table, self.seed = files, offsets, table, seed

    def add(self, int64_t file, const int64_t[::1] starts, const int64_t[::1] lengths):
        """For some documents of one file, in order: where the first with the same tokens starts."""
        firsts = np.empty(starts.shape[0], np.int64)
        cdef int64_t[::1] cells = firsts
        cdef int64_t i
        with nogil:
            for i in range(starts.shape[0]):
                cells[i] = self.first_like(file, starts[i], lengths[i])
        confirm_parts(self.files)
        return firsts

    cdef int64_t first_like(self, int64_t file, int64_t start, int64_t length) noexcept nogil:
        cdef const SuffixArray* sa = &self.files.sa[file]
        cdef int64_t own = start - self.offsets[file], first, holder, same
        cdef uint64_t key = hash_of(sa, own, length, self.seed), mask = self.table.shape[0] - 1
        cdef uint64_t slot = key & mask
        while self.table[slot, 1]:
            if self.table[slot, 0] == key:
                first, same = self.table[slot, 1] - 1, 0
                holder = last_at_most(self.offsets, first)
                if not compare_texts(
                    sa, own, &self.files.sa[holder], first - self.offsets[holder], &same, 1LL << 60
                ):
                    return first
            slot = (slot + 1) & mask
        self.table[slot, 0], self.table[slot, 1] = key, start + 1
        return start


cdef uint64_t hash_of(
    const SuffixArray* sa, int64_t start, int64_t length, uint64_t key
) noexcept nogil:
    """By the word in one file; by the token in several, which may differ in their symbols."""
    cdef int64_t stop = start + length, step = 8 >> sa.shift
    if not sa.common:
        touch_all(&sa.pages, address_of(sa, start), address_of(sa, stop))
        while start + step <= stop:
            key, start = extended(key, load64(address_of(sa, start))), start + step
    while start < stop:
        key, start = extended(key, common_token_at(sa, start)), start + 1
    return key


cdef inline int64_t last_at_most(const int64_t[::1] values, int64_t value) noexcept nogil:
    cdef int64_t low = 0, high = values.shape[0], middle
    while high - low > 1:
        middle = (low + high) >> 1
        if values[middle] <= value:
            low = middle
        else:
            high = middle
    return low


cdef class Scan:
    """Visits each group of rows that begin with the same `length` tokens. Threads may share it.

    Only positions that are `kept` count. It sets the `marks` of all but each group's first.
    Given the ascending positions that are `asked` about, `marks` has those instead, and it fills
    in their `answers`: the first position of each one's group.
    """

    cdef Parts parts
    cdef const int64_t[::1] offsets, asked
    cdef int64_t length
    cdef const uint64_t[::1] kept
    cdef uint64_t[::1] marks
    cdef int64_t[::1] answers
    cdef bint is_asked

    def __cinit__(
        self, Parts parts not None, offsets, int64_t length, kept, marks, asked=None, answers=None
    ):
        self.parts, self.offsets, self.length = parts, offsets, length
        self.kept, self.marks, self.is_asked = kept, marks, asked is not None
        if self.is_asked:
            self.asked, self.answers = asked, answers

    def through(self, starts, stops):
        """Between these rows of each part."""
        if self.parts.count == 1:
            self.through_one(starts[0], stops[0])
        else:
            self.through_all(Merge(self.parts, self.length, starts, stops))
        confirm_parts(self.parts)

    cdef int through_one(self, int64_t row, int64_t stop) except -1:
        """With no merge, only the LCPs are read of rows that stand alone."""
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

    cdef int through_all(self, Merge merge) except -1:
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
        cdef int64_t i, row, position, first = -1
        cdef uint8_t* marks = <uint8_t*>&self.marks[0]
        if count == 1 and group.size == 1:
            return
        for i in range(count):
            for row in range(group[i].row, group[i].row + group[i].size):
                position = self.position_of(group[i].part, row)
                if has_bit(&self.kept[0], position):
                    if first < 0:
                        first = position
                    else:
                        first, position = min(first, position), max(first, position)
                        if not self.is_asked:
                            set_bits(marks + (position >> 3), 1 << (position & 7))
        for i in range(count if self.is_asked else 0):
            for row in range(group[i].row, group[i].row + group[i].size):
                position = self.position_of(group[i].part, row)
                if has_bit(&self.marks[0], position):
                    self.answers[last_at_most(self.asked, position)] = first

    cdef inline int64_t position_of(self, int64_t part, int64_t row) noexcept nogil:
        cdef const SuffixArray* sa = &self.parts.sa[part]
        return self.offsets[part] + min(suffix_at(sa, row), sa.span - 1)
