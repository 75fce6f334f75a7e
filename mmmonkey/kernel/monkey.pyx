# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Drawing tokens by their true frequency."""

from cpython cimport array
from libc.stdint cimport int64_t, uint32_t, uint64_t

import numpy as np

from .machine cimport highest_bit
from .part cimport Parts, Rows, signed_count, token_at
from .search cimport Search, begin, locate, skip_ended, widen


cdef class Monkey:
    """Holds its own generator, SplitMix64, so that a seed means the same everywhere."""

    cdef Parts parts
    cdef uint64_t state
    cdef int64_t[:, ::1] choices  # each part's first row and number of continuations

    def __cinit__(self, Parts parts not None, uint64_t seed):
        self.parts = parts
        self.state = seed
        self.choices = np.empty((parts.count, 2), np.int64)

    def start(self, const uint64_t[::1] documents not None, int64_t length):
        """A random position with `length` tokens left in its document, or -1."""
        cdef int64_t last = documents.shape[0] - 1, low, high, middle, i
        cdef uint64_t position, total = 0
        for _ in range(64):
            position = self.below(documents[last])
            low, high = 0, last
            while high - low > 1:
                middle = (low + high) >> 1
                low, high = (middle, high) if documents[middle] <= position else (low, middle)
            if position + length < documents[high]:
                return position
        # Such positions are rare, so count them.
        for i in range(last):
            total += room(&documents[i], length)
        position = self.below(total)
        for i in range(last):
            if position < room(&documents[i], length):
                return documents[i] + position
            position -= room(&documents[i], length)
        return -1

    def can_continue(self, array.array context not None):
        return self.gather(context.data.as_uints, len(context)) > 0

    def write(self, array.array text not None, int64_t context, int64_t length):
        """Append up to `length` tokens, each following the last `context`, and say how many."""
        cdef int64_t before = len(text), size = before, known, total, pick
        cdef const Rows* rows
        cdef Py_ssize_t i
        array.resize_smart(text, before + length)
        cdef uint32_t* symbols = text.data.as_uints
        with nogil:
            while size < before + length:
                known = min(context, size)
                total = self.gather(symbols + size - known, known)
                if total == 0:
                    break
                pick, i = self.below(total), 0
                while pick >= self.choices[i, 1]:
                    pick -= self.choices[i, 1]
                    i += 1
                rows = &self.parts.rows[i]
                symbols[size] = token_at(rows, rows.suffixes[self.choices[i, 0] + pick] + known)
                size += 1
        del text[size:]
        return size - before

    cdef int64_t gather(self, const uint32_t* context, int64_t length) noexcept nogil:
        cdef int64_t total = 0
        cdef Py_ssize_t i
        for i in range(self.parts.count):
            self.choices[i, 1] = continuations(
                &self.parts.rows[i], context, length, &self.choices[i, 0]
            )
            total += self.choices[i, 1]
        return total

    cdef uint64_t below(self, uint64_t limit) noexcept nogil:
        cdef uint64_t value = limit
        if limit <= 1:
            return 0
        while value >= limit:
            self.state += 0x9E3779B97F4A7C15ULL
            value = (self.state ^ (self.state >> 30)) * 0xBF58476D1CE4E5B9ULL
            value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
            value = (value ^ (value >> 31)) >> (63 - highest_bit(limit - 1))
        return value


cdef inline uint64_t room(const uint64_t* document, int64_t length) noexcept nogil:
    return max(<int64_t>(document[1] - document[0]) - length, 0)


cdef int64_t continuations(
    const Rows* rows, const uint32_t* context, int64_t length, int64_t* first
) noexcept nogil:
    """Count the rows that continue a context, and give the first."""
    cdef Search search
    cdef int64_t entry = 0
    begin(rows, &search, context, length)
    locate(rows, &search)
    if search.hit >= 0 and length + 1 == rows.order:
        entry = signed_count(rows, search.hit)
    if entry:
        # The turbocharged monkey: step back to the context's first row, and read the count.
        first[0] = max(search.hit + min(entry, 0), 0)
        return min(max(signed_count(rows, first[0]), 0), rows.count - first[0])
    widen(rows, &search)
    first[0] = skip_ended(rows, &search)
    return search.high - first[0]
