"""Reading the tokens around positions, as a table or in order to sort hits by context."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.time cimport time_t

import numpy as np

from ...suffixes._part cimport Parts, SuffixArray, address_of, common_token_at, confirm_parts
from ...support._growable cimport with_room
from ...support._interrupts cimport heed_interrupt
from ...support._machine cimport prefetch
from ...support._pages cimport ask_for, is_cold


cdef enum:
    AHEAD = 16  # positions
    DEEPEST = 256  # the most tokens of context that a sort compares


cdef struct Cursor:
    const SuffixArray* sa
    int64_t position


@cython.final
cdef class Windows:
    """Reads tokens by corpus position. `offsets` has each part's first position in the corpus."""

    cdef Parts parts
    cdef const int64_t[::1] offsets

    def __cinit__(self, Parts parts not None, const int64_t[::1] offsets not None):
        if offsets.shape[0] != parts.count:
            raise ValueError("the offsets do not fit the parts")
        self.parts, self.offsets = parts, offsets

    def beside(self, const int64_t[::1] edges not None, int64_t width, int step):
        """Return a table whose row i has the i-th token from each edge, counted from 0.

        It reads rightward from the edge, or leftward from just before it if `step` is -1. Cells
        beyond either end of the document are 0.
        """
        table = np.zeros((width, edges.shape[0]), np.uint32)
        cdef uint32_t[:, ::1] cells = table
        cdef int64_t size = edges.shape[0], i, depth
        cdef Cursor cursor
        with nogil:
            self.ask_ahead(&edges[0], size, step)
            for i in range(size):
                prefetch(address_in(self.at(edges[min(i + AHEAD, size - 1)], step)))
                cursor = self.at(edges[i], step)
                for depth in range(width):
                    cells[depth, i] = take(&cursor, step)
                    if not cells[depth, i]:
                        break
        confirm_parts(self.parts)
        return table

    cdef void ask_ahead(self, const int64_t* edges, int64_t size, int step) noexcept nogil:
        """If the index is cold, request the pages of all the edges from the disk at once."""
        cdef Cursor cursor
        cdef int64_t i
        for i in range(size if size > 1 and is_cold() else 0):
            cursor = self.at(edges[i], step)
            ask_for(&cursor.sa.pages, address_in(cursor))

    cdef Cursor at(self, int64_t edge, int step) noexcept nogil:
        cdef int64_t part = 0, size = self.parts.count, half
        while size > 1:
            half = size >> 1
            part += half if self.offsets[part + half] <= edge else 0
            size -= half
        return Cursor(self.parts.sa + part, edge - self.offsets[part] - (step < 0))


cdef inline const void* address_in(Cursor cursor) noexcept nogil:
    return address_of(cursor.sa, min(max(cursor.position, 0), cursor.sa.length))


cdef inline uint32_t take(Cursor* cursor, int step) noexcept nogil:
    cdef int64_t position = cursor.position
    cursor.position += step
    return common_token_at(cursor.sa, position) if position >= -cursor.sa.origin else 0


cdef struct Spot:
    uint64_t key  # its two nearest tokens
    int64_t position
    int64_t length


@cython.final
cdef class Ordering:
    """A heap of the first `most` hits, sorted by right or left context, nearest token first."""

    cdef Windows windows
    cdef int step
    cdef Spot* heap  # a max-heap: the hit that sorts last is on top
    cdef int64_t size, capacity, most

    def __cinit__(self, Windows windows not None, int step, int64_t most):
        self.windows, self.step, self.most = windows, step, most

    def __dealloc__(self):
        free(self.heap)

    def add(self, const int64_t[::1] positions not None, const int64_t[::1] lengths not None):
        cdef int64_t size = min(positions.shape[0], lengths.shape[0]), i
        cdef time_t heard = 0
        cdef Cursor cursor
        cdef Spot spot
        with nogil:
            self.windows.ask_ahead(&positions[0], size, self.step)
            for i in range(size if self.most else 0):
                cursor = self.windows.at(positions[min(i + AHEAD, size - 1)], self.step)
                prefetch(address_in(cursor))
                spot = Spot(0, positions[i], lengths[i])
                cursor = self.cursor_of(&spot)
                spot.key = <uint64_t>take(&cursor, self.step) << 32
                spot.key |= take(&cursor, self.step) if spot.key else 0
                if self.size < self.most:
                    self.push(spot)
                elif self.precedes(&spot, self.heap):
                    self.sink(spot)
                if i & 1023 == 0:
                    heed_interrupt(&heard)

    def finish(self, int64_t skip):
        """Return the sorted hits' positions and lengths, without the first `skip`."""
        table = np.empty((2, max(self.size - skip, 0)), np.int64)
        cdef int64_t[:, ::1] cells = table
        cdef time_t heard = 0
        with nogil:
            while self.size > skip:
                self.size -= 1
                cells[0, self.size - skip] = self.heap.position
                cells[1, self.size - skip] = self.heap.length
                self.sink(self.heap[self.size])
                heed_interrupt(&heard)
        confirm_parts(self.windows.parts)
        return table[0], table[1]

    cdef int push(self, Spot spot) except -1 nogil:
        cdef int64_t at = self.size
        self.heap = <Spot*>with_room(self.heap, &self.capacity, at + 1, sizeof(Spot))
        while at and self.precedes(self.heap + (at - 1) // 2, &spot):
            self.heap[at] = self.heap[(at - 1) // 2]
            at = (at - 1) // 2
        self.heap[at] = spot
        self.size += 1
        return 0

    cdef void sink(self, Spot spot) noexcept nogil:
        """Replace the top of the heap with `spot`, and sift it down."""
        cdef int64_t at = 0, child = 1
        while child < self.size:
            if child + 1 < self.size and self.precedes(self.heap + child, self.heap + child + 1):
                child += 1
            if not self.precedes(&spot, self.heap + child):
                break
            self.heap[at] = self.heap[child]
            at, child = child, 2 * child + 1
        self.heap[at] = spot

    cdef Cursor cursor_of(self, const Spot* spot) noexcept nogil:
        return self.windows.at(spot.position + (spot.length if self.step > 0 else 0), self.step)

    cdef bint precedes(self, const Spot* a, const Spot* b) noexcept nogil:
        if a.key != b.key:
            return a.key < b.key
        cdef Cursor one = self.cursor_of(a), other = self.cursor_of(b)
        cdef uint32_t x, y
        for _ in range(DEEPEST):
            x, y = take(&one, self.step), take(&other, self.step)
            if x != y:
                return x < y
            if not x:
                break
        return a.position < b.position or (a.position == b.position and a.length < b.length)
