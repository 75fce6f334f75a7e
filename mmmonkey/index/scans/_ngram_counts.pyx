"""Listing the n-grams that reach a minimum count, in alphabetical order."""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcmp
from libc.time cimport time_t

import numpy as np

from ...suffixes._merged_rows cimport MergedRows, Run
from ...suffixes._part cimport (
    SATURATED, Parts, SuffixArray, common_token_at, confirm_parts, has_tokens, in_own_symbols,
    suffix_at,
)
from ...suffixes._binary_search cimport Search, continuations, find, next_break, previous_break
from ...support._interrupts cimport heed_interrupt


cdef enum:
    MEMORY_BITS = 17


cdef class NgramScan:
    """A scan of the n-grams in each part's rows from `starts` to `stops`."""

    cdef Parts parts
    cdef MergedRows merge
    cdef int64_t order, row, stop
    cdef Run ahead

    def __cinit__(self, Parts parts not None, int64_t order, starts, stops):
        self.parts, self.order, self.row, self.stop = parts, order, starts[0], stops[0]
        if parts.count > 1 or order > SATURATED:
            self.merge = MergedRows(parts, order, starts, stops)
            self.merge.pop(&self.ahead)

    def take(self, int64_t least, int64_t limit):
        """Return (count, part, row) for up to `limit` more n-grams with counts >= `least`."""
        table = np.empty((limit, 3), np.int64)
        cdef int64_t[:, ::1] cells = table
        cdef const SuffixArray* sa
        cdef int64_t size = 0, runs = 0
        cdef time_t heard = 0
        cdef bint merged = self.merge is not None
        cdef Run run
        with nogil:
            while size < limit and (self.next_merged(&run) if merged else self.next(&run, least)):
                runs += 1
                if runs & 255 == 0:
                    heed_interrupt(&heard)
                sa = &self.parts.sa[run.part]
                if run.size < least:
                    continue
                if run.size > 1 or has_tokens(sa, suffix_at(sa, run.row), self.order):
                    cells[size, 0], cells[size, 1], cells[size, 2] = run.size, run.part, run.row
                    size += 1
        confirm_parts(self.parts)
        return table[:size]

    cdef bint next(self, Run* run, int64_t least) noexcept nogil:
        """Find the next run of `least` rows by looking back from its end, skipping most rows."""
        cdef const SuffixArray* sa = self.parts.sa
        cdef int64_t start
        while least <= self.stop - self.row:
            start = previous_break(sa, self.row + least - 1, self.row, self.order)
            if start == self.row:
                self.row = next_break(sa, start + least, self.stop, self.order)
                run[0] = Run(0, start, self.row - start, 0, 0)
                return True
            self.row = start
        return False

    cdef bint next_merged(self, Run* run) noexcept nogil:
        run[0] = self.ahead
        while self.merge.pop(&self.ahead):
            if self.ahead.lcp < self.order:
                return True
            run.size += self.ahead.size
        self.ahead.size = 0
        return run.size > 0


def spell_rows(Parts parts not None, const int64_t[:, ::1] taken not None, int64_t order):
    """Return the symbols of the n-grams that `NgramScan.take` returned."""
    grams = np.empty((taken.shape[0], order), np.uint32)
    cdef uint32_t[:, ::1] cells = grams
    cdef const SuffixArray* sa
    cdef int64_t i, j
    with nogil:
        for i in range(taken.shape[0]):
            sa = &parts.sa[taken[i, 1]]
            for j in range(order):
                cells[i, j] = common_token_at(sa, suffix_at(sa, taken[i, 2]) + j)
    confirm_parts(parts)
    return grams


def count_windows(Parts parts not None, const uint32_t[:, :] grams, int64_t length, bint continued):
    """Count each window of `length` symbols in each n-gram.

    With `continued`, count only the occurrences that a token follows.
    """
    counts = np.zeros((grams.shape[0], grams.shape[1] - length + 1), np.int64)
    cdef int64_t[:, ::1] cells = counts
    cdef int64_t[:, ::1] firsts = earlier_alike(grams, length)
    cdef uint32_t[::1] buffer = np.empty(length, np.uint32)
    cdef const uint32_t* own
    cdef int64_t i, j, part, first
    cdef Search search
    with nogil:
        for part in range(parts.count):
            for i in range(cells.shape[0]):
                for j in range(cells.shape[1]):
                    if firsts[i, j] != i * cells.shape[1] + j:
                        continue
                    own = in_own_symbols(&parts.sa[part], &grams[i, j], length, &buffer[0])
                    if continued:
                        cells[i, j] += continuations(&parts.sa[part], own, length, &first)
                    else:
                        cells[i, j] += find(&parts.sa[part], &search, own, length)
    confirm_parts(parts)
    return counts.take(firsts)


cdef earlier_alike(const uint32_t[:, :] grams, int64_t length):
    """Map each window to the first equal one that a small hash table remembers, or to itself."""
    cdef int64_t width = grams.shape[1] - length + 1, i, j, k, seen
    firsts = np.empty((grams.shape[0], width), np.int64)
    cdef int64_t[:, ::1] cells = firsts
    cdef int64_t[::1] memory = np.zeros(1 << MEMORY_BITS, np.int64)
    cdef uint64_t key
    with nogil:
        for i in range(grams.shape[0]):
            for j in range(width):
                key = 0
                for k in range(j, j + length):
                    key = (key + grams[i, k]) * 0x9E3779B97F4A7C15ULL
                key >>= 64 - MEMORY_BITS
                seen = memory[key]
                if memcmp(&grams[i, j], &grams[seen // width, seen % width], 4 * length):
                    memory[key] = i * width + j
                cells[i, j] = memory[key]
    return firsts
