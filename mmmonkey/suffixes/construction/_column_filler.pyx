"""Filling a part's columns from its rows, as they come out of the merge."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc

import numpy as np

from ...support._machine cimport highest_bit, lowest_bit, store64
from .._part cimport ENDED, KEY_SHIFT, PLCP_SHIFT, SATURATED
from ._build_tokens cimport Tokens, extend_match, token
from ._tournament cimport RowSource

from .._part import suffix_bits


cdef enum:
    BLOCK = 64  # rows whose bits fill whole words of every column
    NEAR = 256  # a document's end is scanned for up to this far, and looked up beyond that


cdef class Filler:
    """Turns the rows of a `RowSource` into columns. `row` is the number of its first row."""

    cdef RowSource source
    cdef Tokens tokens
    cdef const uint64_t[::1] document_starts
    cdef int64_t order, start, stop
    cdef int bits, key_bits
    cdef readonly int64_t row
    cdef int64_t above  # the position of the previous row
    cdef uint64_t productive_above
    cdef int64_t positions[BLOCK]
    cdef int64_t lcps[BLOCK]

    def __cinit__(self, RowSource source not None, corpus, start, stop, int64_t row):
        self.source, self.tokens = source, source.tokens
        self.document_starts, self.order = corpus.document_starts, corpus.order
        self.start, self.stop, self.row = start, stop, row
        self.bits, self.key_bits = suffix_bits(stop - start), int(corpus.symbols).bit_length()

    def skip_to(self, int64_t row):
        """Skip at most a block of rows, keeping the last as the row above the next one filled."""
        cdef int64_t count = row - self.row
        if not 0 <= count <= BLOCK:
            raise ValueError("that row is out of reach")
        if count:
            with nogil:
                self.source.take(self.positions, self.lcps, count)
                self.above, self.row = self.positions[count - 1], row
                self.productive_above = self.is_productive(self.above, 0)

    def fill(self, int64_t count):
        """Return each column's slice for the next `count` rows, which must start a block.

        For `first_rows` and `floors`, it returns (index, value) pairs instead.
        """
        cdef uint8_t[::1] suffixes = np.empty((count * self.bits + 7) // 8 + 8, np.uint8)
        cdef uint8_t[::1] lcp = np.empty(count, np.uint8)
        cdef uint64_t[::1] signs = np.empty(2 * ((count + BLOCK - 1) // BLOCK), np.uint64)
        cdef uint64_t[::1] keys = np.empty(((count - 1) >> KEY_SHIFT) + 1, np.uint64)
        cdef _Pairs firsts = _Pairs(), samples = _Pairs()
        cdef int64_t done = 0, size, i
        with nogil:
            while done < count:
                size = min(count - done, <int64_t>BLOCK)
                self.source.take(self.positions, self.lcps, size)
                self.pack(&suffixes[done * self.bits // 8], size)
                self.sign(&signs[2 * done // BLOCK], size)
                self.measure(&lcp[done], size)
                self.sample(firsts, samples, size)
                i = 0
                while i < size:
                    keys[(done + i) >> KEY_SHIFT] = self.key(self.positions[i])
                    i += 1 << KEY_SHIFT
                done += size
                self.row, self.above = self.row + size, self.positions[size - 1]
        return (
            np.asarray(suffixes)[: suffixes.shape[0] - 8], np.asarray(lcp), np.asarray(signs),
            np.asarray(keys), firsts.array(), samples.array(),
        )

    def neighbours(self, int64_t count):
        """Return the rows' positions, the token before each, and `firsts`, for a compact part."""
        cdef int64_t[::1] positions = np.empty(count, np.int64)
        cdef uint32_t[::1] before = np.empty(count, np.uint32)
        cdef _Pairs firsts = _Pairs()
        cdef int64_t done = 0, size, i, position
        with nogil:
            while done < count:
                size = min(count - done, <int64_t>BLOCK)
                self.source.take(self.positions, self.lcps, size)
                for i in range(size):
                    position = self.positions[i]
                    positions[done + i] = position - self.start
                    before[done + i] = token(&self.tokens, position - 1) if position else 0
                    if self.lcps[i] == 0:
                        firsts.add(token(&self.tokens, position), self.row + i)
                done, self.row = done + size, self.row + size
        return np.asarray(positions), np.asarray(before), firsts.array()

    cdef void pack(self, uint8_t* suffixes, int64_t size) noexcept nogil:
        cdef uint64_t held = 0
        cdef int64_t i, filled = 0, bits = self.bits, start = self.start
        for i in range(size):
            held |= <uint64_t>(self.positions[i] - start) << filled
            filled += bits
            store64(suffixes, held)
            suffixes += filled >> 3
            held >>= filled & ~7
            filled &= 7

    cdef void sign(self, uint64_t* signs, int64_t size) noexcept nogil:
        cdef uint64_t productive = 0, later = 0, doubtful
        cdef int64_t i
        for i in range(size):
            productive |= <uint64_t>(self.lcps[i] >= self.order) << i
            later |= <uint64_t>(self.lcps[i] >= self.order - 1) << i
        doubtful = ~productive & ~<uint64_t>0 >> (BLOCK - size)
        while doubtful:
            i = lowest_bit(doubtful)
            productive |= <uint64_t>self.is_productive(self.positions[i], self.lcps[i]) << i
            doubtful &= doubtful - 1
        later &= productive & (productive << 1 | self.productive_above)
        signs[0], signs[1] = productive & ~later, later
        self.productive_above = productive >> (BLOCK - 1)

    cdef inline bint is_productive(self, int64_t position, int64_t lcp) noexcept nogil:
        """Return whether the row has a whole n-gram before its document ends."""
        cdef int64_t low = 0, high = self.document_starts.shape[0], middle
        if self.order <= lcp + NEAR:
            return extend_match(&self.tokens, position, position, lcp, self.order) >= self.order
        while high - low > 1:
            middle = (low + high) >> 1
            if self.document_starts[middle] <= <uint64_t>position:
                low = middle
            else:
                high = middle
        return <uint64_t>(position + self.order) < self.document_starts[low + 1]

    cdef void measure(self, uint8_t* lcp_bytes, int64_t size) noexcept nogil:
        cdef Tokens tokens = self.tokens
        cdef int64_t i, lcp, may_end, after, above = self.above, least = 1
        for i in range(size):
            lcp = min(self.lcps[i], <int64_t>SATURATED)
            # The row above is at least as long as its own LCP. If that shows that it has not ended,
            # read the text's first token, never 0, instead: with no branch, the other reads
            # overlap.
            may_end = (lcp >= least) & (lcp < SATURATED)
            after = min(above + lcp, tokens.length) & -may_end
            lcp_bytes[i] = lcp | (0 if token(&tokens, after) else ENDED)
            above, least = self.positions[i], max(lcp, 1)

    cdef int sample(self, _Pairs firsts, _Pairs samples, int64_t size) except -1 nogil:
        cdef int64_t i, lcp, offset, above = self.above, start = self.start
        for i in range(size):
            lcp, offset = self.lcps[i], self.positions[i] - start
            if lcp == 0:
                firsts.add(token(&self.tokens, start + offset), self.row + i)
            elif offset & ((1 << PLCP_SHIFT) - 1) == 0:
                samples.add(offset >> PLCP_SHIFT, min(lcp, self.stop - above, 0xFFFFFFFFLL))
            above = start + offset
        return 0

    cdef uint64_t key(self, int64_t position) noexcept nogil:
        cdef uint64_t key = 0, symbol
        cdef int i
        for i in range(1, 64 // self.key_bits + 1):
            symbol = token(&self.tokens, position + i)
            if symbol == 0:
                break
            key |= symbol << (64 - i * self.key_bits)
        return key


cdef class _Pairs:
    """A list of pairs that can grow without the GIL."""

    cdef int64_t* cells
    cdef Py_ssize_t size, capacity

    cdef int add(self, int64_t place, int64_t value) except -1 nogil:
        cdef void* larger
        if self.size == self.capacity:
            larger = realloc(self.cells, (2 * self.size + 1024) * sizeof(int64_t))
            if not larger:
                raise MemoryError
            self.cells, self.capacity = <int64_t*>larger, 2 * self.size + 1024
        self.cells[self.size], self.cells[self.size + 1] = place, value
        self.size += 2
        return 0

    cdef array(self):
        data = (<char*>self.cells)[: self.size * sizeof(int64_t)] if self.size else b""
        return np.frombuffer(data, np.int64).reshape(-1, 2)

    def __dealloc__(self):
        free(self.cells)


def large_contexts(const uint64_t[::1] signs not None, int64_t start, int64_t stop):
    """Return the first row and size of each large context whose first full word is in range."""
    cdef _Pairs large = _Pairs()
    cdef int64_t word, end, first
    with nogil:
        # A part's first word always starts a context, and its last word has a spare bit.
        for word in range(max(start, 1), stop):
            if ~signs[2 * word - 1] and not ~signs[2 * word + 1]:
                first, end = BLOCK * (word - 1) + highest_bit(~signs[2 * word - 1]), word
                while not ~signs[2 * end + 1]:
                    end += 1
                large.add(first, BLOCK * end + lowest_bit(~signs[2 * end + 1]) - first)
    return large.array().reshape(-1)
