"""Choosing pieces of a text that do not overlap, and that have the fewest hits between them.

Any d edits leave one of d + 1 such pieces unchanged (Navarro and Baeza-Yates, 1998).
"""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport free

from ...support._growable cimport resized
from ...support._pages cimport is_cold
from ...support._stable_sort cimport Weighted, heaviest_first
from .._batched_search cimport COLD_LANES, LANES, Lane, find_together
from .._part cimport SuffixArray

cdef int[LEVELS] LENGTHS = [1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 32, 48]


cdef enum:
    RARE = 4  # hits; reading these costs less than counting a longer piece
    STRETCH = 3  # a seed is at most this many times its fair share of the text


cdef void count_pieces(
    const SuffixArray* sa, const uint32_t* text, Piece* pieces, int64_t size
) noexcept nogil:
    """Add to each piece's count its hits in one part."""
    cdef Lane lanes[COLD_LANES]
    cdef int some, i
    cdef bint cold = is_cold()
    while size:
        some = min(size, <int64_t>(COLD_LANES if cold else LANES))
        for i in range(some):
            lanes[i].sa = sa
            lanes[i].search.query, lanes[i].search.length = text + pieces[i].start, pieces[i].length
        find_together(lanes, some, cold)
        for i in range(some):
            pieces[i].low = lanes[i].search.low
            pieces[i].count += lanes[i].search.high - lanes[i].search.low
        pieces, size = pieces + some, size - some


@cython.final
cdef class Seeds:
    def __dealloc__(self):
        free(self.pieces)
        free(self.costs)
        free(self.profits)
        free(self.ranked)

    cdef int choose(
        self, const SuffixArray* parts, int64_t count, const uint32_t* text, int64_t length,
        int64_t wanted
    ) except -1 nogil:
        """Choose `wanted` pieces, which may be no more than the text has tokens.

        Each piece earns a reward less its hits. The least reward at which enough pieces are worth
        taking gives about the best choice, in linear time.
        """
        cdef int64_t longest = min(STRETCH * length // wanted, length - wanted + 1)
        cdef double low = 1, high = 4, middle
        if length > self.room:
            self.pieces = <Piece*>resized(self.pieces, length * sizeof(Piece))
            self.costs = <double*>resized(self.costs, length * LEVELS * sizeof(double))
            self.profits = <double*>resized(self.profits, (length + 1) * sizeof(double))
            self.ranked = <Weighted*>resized(self.ranked, 2 * length * sizeof(Weighted))
            self.room = length
        self.length, self.levels = length, 0
        while self.levels < LEVELS and LENGTHS[self.levels] <= longest:
            if not self.count_level(parts, count, text):
                break
            self.levels += 1
        while self.pack(high) < wanted:
            low, high = high, 8 * high
        while high > 1.5 * low:
            middle = sqrt(low * high)
            if self.pack(middle) < wanted:
                low = middle
            else:
                high = middle
        self.pack(high)
        self.keep_rarest(wanted)
        return 0

    cdef bint count_level(
        self, const SuffixArray* parts, int64_t count, const uint32_t* text
    ) noexcept nogil:
        """Count the pieces of the next length, except those that hold a rare shorter piece."""
        cdef int64_t level = self.levels, length = LENGTHS[level], size = 0, start, i
        cdef int64_t gain = length - LENGTHS[level - 1] if level else 0
        cdef double* cost
        for start in range(self.length - length + 1):
            cost = self.costs + start * LEVELS + level
            cost[0] = INFINITY
            if not level or is_common(cost[-1]) and is_common(cost[gain * LEVELS - 1]):
                self.pieces[size], size = Piece(start, length, 0, 0), size + 1
        for i in range(count):
            count_pieces(parts + i, text, self.pieces, size)
        for i in range(size):
            self.costs[self.pieces[i].start * LEVELS + level] = self.pieces[i].count
        return size > 0

    cdef int64_t pack(self, double reward) noexcept nogil:
        """Take the pieces that earn the most, and return their number."""
        cdef int64_t start, level, end, best
        cdef double profit
        self.profits[self.length] = 0
        for start in range(self.length - 1, -1, -1):
            self.profits[start], best = self.profits[start + 1], -1
            for level in range(self.levels):
                end = start + LENGTHS[level]
                if end > self.length:
                    break
                profit = self.profits[end] + reward - self.costs[start * LEVELS + level]
                if profit > self.profits[start]:
                    self.profits[start], best = profit, level
            self.ranked[start].item = best
        self.size = start = 0
        while start < self.length:
            best = self.ranked[start].item
            if best >= 0:
                profit = self.costs[start * LEVELS + best]
                self.pieces[self.size] = Piece(start, LENGTHS[best], <int64_t>profit, 0)
                self.size += 1
            start += LENGTHS[best] if best >= 0 else 1
        return self.size

    cdef void keep_rarest(self, int64_t wanted) noexcept nogil:
        cdef int64_t i, kept = 0
        for i in range(self.size):
            self.ranked[i] = Weighted(self.pieces[i].count, i)
        heaviest_first(self.ranked, self.ranked + self.size, self.size)
        for i in range(self.size - wanted):
            self.pieces[self.ranked[i].item].length = 0
        for i in range(self.size):
            self.pieces[kept] = self.pieces[i]
            kept += self.pieces[i].length > 0
        self.size = kept


cdef inline bint is_common(double count) noexcept nogil:
    return RARE < count < INFINITY
