"""Edit distance from a known start, by diagonals (Ukkonen, 1985), in time O(length + edits²).

Diagonal k pairs token i of one text, `a`, with token i + k of the other. Wave e says how far along
each diagonal e edits can get.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memmove, memset

import numpy as np

from ...support._growable cimport with_room


cdef enum:
    NOWHERE = -2  # so that one step on is still before the start
    MOST_WAVES = 2048  # that `align` holds at once
    LONGEST = 0x7FFFFF00  # tokens that a cell can count


@cython.final
cdef class Wavefront:
    def __dealloc__(self):
        free(self.cells)
        free(self.earlier)

    def compare(self, const uint32_t[::1] a not None, const uint32_t[::1] b not None):
        """Return the edits between two texts, and a mask of the unchanged tokens of each."""
        masks = np.empty(a.shape[0], np.uint8), np.empty(b.shape[0], np.uint8)
        cdef uint8_t[::1] kept_a = masks[0], kept_b = masks[1]
        cdef int64_t edits
        with nogil:
            edits = self.align(
                in_array(&a[0], 0, 1, a.shape[0]),
                in_array(&b[0], 0, 1, b.shape[0]),
                &kept_a[0],
                &kept_b[0],
            )
        return edits, masks[0].view(bool), masks[1].view(bool)

    cdef int64_t longest_within(self, Strip a, Strip b, int64_t edits) except -1 nogil:
        """Return the longest start of `b` that is `edits` from `a`. No start may be nearer."""
        self.begin(a, b)
        while self.edits < edits:
            self.advance(False)
        cdef int64_t k = self.wave.high
        while k > self.wave.low and self.cells[self.wave.middle + k] < a.size:
            k -= 1
        return min(max(a.size + k, 1), b.size)

    cdef int extend(
        self, Strip a, Strip b, double similarity, double drop, Reach* reach
    ) except -1 nogil:
        """Align the starts of two texts for as long as they keep up that similarity.

        It gives up on a path that is `drop` edits worse than the best (Zhang and others, 2000).
        """
        cdef double gain = (1 - similarity) / 2, best = -1, score
        cdef int64_t k, i, low, high
        self.begin(a, b)
        while True:
            low, high = self.wave.high + 1, self.wave.low - 1
            for k in range(self.wave.low, self.wave.high + 1):
                i = self.cells[self.wave.middle + k]
                score = gain * (2 * i + k) - self.edits
                if i >= 0 and score >= best - drop:
                    low, high = min(low, k), k
                    if score > best:
                        best, reach[0] = score, Reach(i, i + k, self.edits)
            if low > high:
                return 0
            self.wave.low, self.wave.high = low, high
            self.advance(False)

    cdef int64_t align(self, Strip a, Strip b, uint8_t* kept_a, uint8_t* kept_b) except -1 nogil:
        """Align two whole texts, mark their unchanged tokens, and return the number of edits.

        That is the least possible up to MOST_WAVES. Each time that it has made so many, it keeps
        the path that has got furthest and goes on from there, so that the cost stays linear.
        """
        cdef int64_t edits = 0, k, best, i
        cdef const int32_t* cells
        memset(kept_a, 0, a.size)
        memset(kept_b, 0, b.size)
        while a.size and b.size:
            self.begin(a, b)
            best = self.b.size - self.a.size
            while self.edits < MOST_WAVES and not (
                self.wave.low <= best <= self.wave.high
                and self.cells[self.wave.middle + best] == self.a.size
            ):
                self.advance(True)
            cells, best = self.cells + self.wave.middle, self.wave.low
            for k in range(self.wave.low, self.wave.high + 1):
                if cells[k] >= 0 and (cells[best] < 0 or 2 * cells[k] + k > 2 * cells[best] + best):
                    best = k
            i, edits = cells[best], edits + self.edits
            self.trace(best, kept_a, kept_b)
            a.first, a.size, kept_a = a.first + a.step * i, a.size - i, kept_a + i
            i += best
            b.first, b.size, kept_b = b.first + b.step * i, b.size - i, kept_b + i
        return edits + a.size + b.size

    cdef int begin(self, Strip a, Strip b) except -1 nogil:
        self.a, self.b, self.edits, self.wave, self.used = a, b, 0, Wave(0, 0, 0), 1
        self.a.size, self.b.size = min(a.size, <int64_t>LONGEST), min(b.size, <int64_t>LONGEST)
        self.cells = <int32_t*>with_room(self.cells, &self.cells_room, 1, 4)
        self.cells[0] = self.slide(0, 0)
        return 0

    cdef int advance(self, bint remembers) except -1 nogil:
        """Make the next wave. `trace` needs all the earlier ones to have been remembered."""
        cdef Wave before = self.wave
        cdef int64_t low = max(before.low - 1, -self.a.size), k, source
        cdef int64_t high = min(before.high + 1, self.b.size), size = high - low + 1
        self.cells = <int32_t*>with_room(self.cells, &self.cells_room, self.used + size, 4)
        for k in range(low, high + 1):
            self.cells[self.used + k - low] = self.slide(self.entry(before, k, &source), k)
        if remembers:
            self.earlier = <Wave*>with_room(
                self.earlier, &self.earlier_room, self.edits + 1, sizeof(Wave)
            )
            self.earlier[self.edits] = before
        else:
            memmove(self.cells, self.cells + self.used, 4 * size)
            self.used = 0
        self.wave = Wave(low, high, self.used - low)
        self.used, self.edits = self.used + size, self.edits + 1
        return 0

    cdef inline int64_t entry(self, Wave before, int64_t diagonal, int64_t* source) noexcept nogil:
        """Return how far on a diagonal one more edit gets, and store the diagonal it came from."""
        cdef int64_t best = NOWHERE, most = min(self.a.size, self.b.size - diagonal), i
        cdef const int32_t* cell = self.cells + before.middle + diagonal
        if before.low <= diagonal <= before.high and 0 <= cell[0] < most:
            best, source[0] = cell[0] + 1, diagonal
        i = cell[1] + 1 if diagonal < before.high else NOWHERE
        if i >= 0 and best < i <= most:
            best, source[0] = i, diagonal + 1
        i = cell[-1] if diagonal > before.low else NOWHERE
        if best < i <= most:
            best, source[0] = i, diagonal - 1
        return best

    cdef inline int64_t slide(self, int64_t i, int64_t diagonal) noexcept nogil:
        cdef int64_t most = min(self.a.size, self.b.size - diagonal)
        while 0 <= i < most and token_in(&self.a, i) == token_in(&self.b, i + diagonal):
            i += 1
        return i

    cdef void trace(self, int64_t diagonal, uint8_t* kept_a, uint8_t* kept_b) noexcept nogil:
        """Mark the unchanged tokens on the path to a diagonal of the last wave."""
        cdef Wave wave = self.wave
        cdef int64_t edits, start, stop, source = 0
        for edits in range(self.edits, -1, -1):
            start, stop = 0, self.cells[wave.middle + diagonal]
            if edits:
                wave = self.earlier[edits - 1]
                start = self.entry(wave, diagonal, &source)
            memset(kept_a + start, 1, stop - start)
            memset(kept_b + start + diagonal, 1, stop - start)
            diagonal = source
