"""Reading an earlier index's rows, to merge them without sorting again."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

from ...support._bits cimport bits_in
from ...support._machine cimport prefetch
from .._long_match_cache cimport LongMatchCache
from ._whole_match cimport whole_match
from .._part cimport PLCP_SHIFT, SATURATED, Part, SuffixArray, least_lcp, peek_suffix
from ._run cimport marked_lcp
from ._build_tokens cimport Tokens, address, token, tokens_of
from ._tournament cimport RowSource


cdef enum:
    AHEAD = 32
    COARSE = 12  # log2 of the positions in a chunk, which needs no rank query if it is all kept


def sorts_alike(old, new, int64_t symbols):
    """Return whether `new` begins with the tokens of `old`, renumbered in the same order."""
    cdef Tokens ours = tokens_of(old), theirs = tokens_of(new)
    if not 0 < ours.length <= theirs.length or token(&ours, ours.length - 1):
        return False
    table = np.zeros(symbols + 1, np.uint32)
    cdef uint32_t[::1] renumbered = table
    cdef int64_t position, symbol
    cdef uint32_t other
    cdef bint consistent = False
    with nogil:
        for position in range(ours.length):
            symbol, other = token(&ours, position), token(&theirs, position)
            if symbol > symbols or (symbol == 0) != (other == 0):
                break
            if renumbered[symbol] != other:
                if renumbered[symbol]:
                    break
                renumbered[symbol] = other
        else:
            consistent = True
    used = table[table > 0]
    return consistent and bool((used[1:] > used[: len(used) - 1]).all())


@cython.final
cdef class RowReader:
    """Reads an existing part's rows for a run that begins where `text` does. It is thread-safe.

    `sieve` is an optional bit vector of the positions to keep, which are renumbered by rank. For
    every 64 positions it has a word of bits and the number kept before them. The part begins at
    `offset` in it. Whatever the part holds, the rows stay inside the run and the text.
    """

    cdef SuffixArray sa
    cdef Tokens tokens
    cdef const uint64_t* sieve
    cdef const int64_t[::1] shifts  # how far each chunk moves if it is all kept, or else -1
    cdef int64_t offset, before
    cdef bint marks_equals
    cdef object arrays

    def __cinit__(self, Part part not None, text, bint marks_equals, sieve, int64_t offset):
        cdef const uint64_t[:, ::1] cells = sieve
        self.sa, self.tokens, self.arrays = part.sa, tokens_of(text), (part, text, sieve)
        self.marks_equals, self.offset = marks_equals, offset
        if sieve is not None:
            self.sieve = &cells[0, 0]
            self.before = rank(self.sieve, offset)
            kept = sieve[:: 1 << (COARSE - 6), 1].astype(np.int64)
            is_whole = np.diff(kept, append=0) == 1 << COARSE
            self.shifts = np.where(is_whole, (np.arange(len(kept)) << COARSE) - kept, -1)

    def rows(self, int64_t start, int64_t stop, LongMatchCache duplicates not None):
        """Return the positions and marked LCPs of the kept rows from `start` to `stop`."""
        positions, lcps = np.empty(stop - start, np.uint64), np.empty(stop - start, np.uint32)
        cdef uint64_t[::1] position_cells = positions
        cdef uint32_t[::1] lcp_cells = lcps
        cdef int64_t row, position, above = 0, lcp = SATURATED, count = 0
        cdef bint follows = True  # the row above is kept
        with nogil:
            for row in range(start, stop):
                prefetch(self.cell_of(row + 2 * AHEAD))
                if row + AHEAD < stop and self.sa.lcp[row + AHEAD] == SATURATED:
                    prefetch(self.sa.plcp + (self.old_position(row + AHEAD) >> PLCP_SHIFT))
                    prefetch(address(&self.tokens, self.moved(row + AHEAD) + SATURATED))
                position, lcp = self.moved(row), min(lcp, self.sa.lcp[row] & SATURATED)
                if position < 0:
                    follows = False
                    continue
                if count == 0:
                    above = self.kept_above(start, &lcp, &follows)
                if lcp == SATURATED:
                    lcp = least_lcp(&self.sa, self.old_position(row)) if follows else lcp
                    lcp = min(lcp, self.tokens.length - 1 - max(position, above))
                    lcp = whole_match(duplicates, &self.tokens, position, above, lcp).length
                lcp = min(lcp, self.tokens.length - 1 - max(position, above))
                lcp_cells[count] = marked_lcp(
                    lcp,
                    self.marks_equals
                    and (self.sa.lcp[row] >= SATURATED or not follows)
                    and token(&self.tokens, position + lcp) == 0,
                )
                position_cells[count] = above = position
                count, lcp, follows = count + 1, SATURATED, True
        return positions[:count], lcps[:count]

    cdef int64_t kept_above(self, int64_t row, int64_t* lcp, bint* follows) noexcept nogil:
        """Return the last kept row's position before `row`. Dropped rows between lower `lcp`."""
        while row and self.moved(row - 1) < 0:
            row -= 1
            lcp[0], follows[0] = min(lcp[0], self.sa.lcp[row] & SATURATED), False
        return self.moved(row - 1) if row else 0

    def count(self, int64_t start, int64_t stop):
        """Count the kept rows from `start` to `stop`."""
        cdef int64_t row, count = 0
        with nogil:
            for row in range(start, stop):
                prefetch(self.cell_of(row + AHEAD))
                count += self.moved(row) >= 0
        return count

    cdef inline const uint64_t* cell_of(self, int64_t row) noexcept nogil:
        """Return the address in the bit vector that `moved` will read, for prefetching."""
        if not self.sieve:
            return NULL
        cdef int64_t position = self.offset + self.old_position(min(row, self.sa.count - 1))
        return self.sieve + (2 * (position >> 6) if self.shifts[position >> COARSE] < 0 else 0)

    cdef inline int64_t old_position(self, int64_t row) noexcept nogil:
        return min(peek_suffix(&self.sa, row), self.sa.span - 1)

    cdef inline int64_t moved(self, int64_t row) noexcept nogil:
        """Return a row's new position, or -1 if the row is dropped."""
        cdef int64_t position = self.old_position(row)
        if not self.sieve:
            return position
        position += self.offset
        if self.shifts[position >> COARSE] >= 0:
            return position - self.shifts[position >> COARSE] - self.before
        if not self.sieve[2 * (position >> 6)] >> (position & 63) & 1:
            return -1
        return rank(self.sieve, position) - self.before


cdef class KeptRows(RowSource):
    """The kept rows from `row` on. A saturated LCP is made exact only where a column needs it."""

    cdef RowReader reader
    cdef LongMatchCache duplicates
    cdef int64_t row, above
    cdef bint needs_all

    def __cinit__(
        self, RowReader reader not None, int64_t row, order, LongMatchCache duplicates not None
    ):
        self.reader, self.tokens, self.duplicates = reader, reader.tokens, duplicates
        self.row, self.above, self.needs_all = row, -1, order > SATURATED

    cdef void take(self, int64_t* positions, int64_t* lcps, int64_t count) noexcept nogil:
        cdef int64_t i = 0, position, row = self.row, above = self.above, lcp = SATURATED
        cdef const uint8_t* stored = self.reader.sa.lcp
        while i < count:
            prefetch(self.reader.cell_of(row + AHEAD))
            position, lcp = self.reader.moved(row), min(lcp, stored[row] & SATURATED)
            row += 1
            if position < 0:
                continue
            lcp = min(lcp, self.tokens.length - 1 - max(position, above)) if above >= 0 else 0
            prefetch(address(&self.tokens, position + lcp))
            positions[i], lcps[i] = position, lcp
            i, above, lcp = i + 1, position, SATURATED
        for i in range(count):
            position = positions[i]
            if lcps[i] == SATURATED and (self.needs_all or not position & ((1 << PLCP_SHIFT) - 1)):
                lcps[i] = whole_match(
                    self.duplicates, &self.tokens, position, self.above, SATURATED
                ).length
            self.above = position
        self.row = row


cdef inline int64_t rank(const uint64_t* sieve, int64_t position) noexcept nogil:
    cdef const uint64_t* cell = sieve + 2 * (position >> 6)
    return cell[1] + bits_in(cell[0] & ((<uint64_t>1 << (position & 63)) - 1))


def kept_before(const uint64_t[:, ::1] sieve not None, int64_t position):
    return rank(&sieve[0, 0], position)


def count_saturated(Part part not None):
    """Count the rows whose LCP byte is saturated. Filtering rows cannot raise this count."""
    cdef SuffixArray sa = part.sa
    cdef int64_t row, count = 0
    with nogil:
        for row in range(sa.count):
            count += sa.lcp[row] & SATURATED == SATURATED
    return count
