"""The rows of several parts, in the order that one sort would give them.

An LCP-aware loser tree (Bingmann, Eberle and Sanders, 2017): each loser knows what it shares with
the row that beat it. Most games are decided by those lengths, without reading any text.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

import numpy as np

from ..support._machine cimport prefetch
from ._part cimport (
    SATURATED, Parts, SuffixArray, address_of, is_exact, lcp_byte, least_lcp, peek_suffix,
    prefetch_long_lcps, prefetch_suffix, suffix_at,
)
from ._binary_search cimport next_break


cdef enum:
    STRIDE = 256  # long comparisons are remembered at multiples of this position
    MEMORY_BITS = 19


cdef class MergedRows:
    """Sorts by the first `depth` tokens. `starts` and `stops` bound each part's rows."""

    def __cinit__(self, Parts parts not None, int64_t depth, starts, stops):
        cdef int64_t memory = sizeof(Repeat) << MEMORY_BITS if depth > 2 * STRIDE else 0
        cdef int64_t size = parts.count * (sizeof(Head) + sizeof(Player)) + memory
        cdef uint8_t[::1] buffer = np.zeros(size, np.uint8)
        cdef Py_ssize_t i
        self.parts, self.depth, self.buffer = parts, depth, buffer
        self.heads = <Head*>&buffer[0]
        self.losers = <Player*>(self.heads + parts.count)
        self.repeats = <Repeat*>(self.losers + parts.count) if memory else NULL
        for i in range(parts.count):
            self.heads[i].end, self.heads[i].stop = starts[i], stops[i]
        self.winner = self.start(1)

    cdef Player start(self, int64_t node) noexcept nogil:
        if node >= self.parts.count:
            return self.advance(node - self.parts.count)
        self.losers[node] = self.start(2 * node)
        return self.play(self.start(2 * node + 1), &self.losers[node])

    cdef bint pop(self, Run* run) noexcept nogil:
        cdef int64_t part = self.winner.part, node = (part + self.parts.count) >> 1
        cdef Head head = self.heads[part]
        if self.winner.lcp < 0:
            return False
        run[0] = Run(part, head.row, head.end - head.row, self.winner.lcp, head.position)
        cdef Player winner = self.advance(part)
        while node:
            winner = self.play(winner, &self.losers[node])
            node >>= 1
        self.winner = winner
        return True

    cdef Player advance(self, int64_t part) noexcept nogil:
        """Move a part on to its next run."""
        cdef const SuffixArray* sa = &self.parts.sa[part]
        cdef Head* head = &self.heads[part]
        cdef int64_t row = head.end, end = row + 1, lcp = head.lcp_at_end
        if row >= head.stop:
            return Player(part, -1)
        if self.depth <= SATURATED and not sa.compact:
            end = next_break(sa, end, head.stop, self.depth)
        while end < head.stop:
            head.lcp_at_end = self.lcp_above(part, end)
            if head.lcp_at_end < self.depth:
                break
            end += 1
        head.row, head.end, head.position = row, end, suffix_at(sa, row)
        if end < head.stop and self.parts.count > 1:  # for its games
            prefetch(address_of(sa, peek_suffix(sa, end)))
            prefetch_suffix(sa, end + 32)
        return Player(part, lcp)

    cdef int64_t lcp_above(self, int64_t part, int64_t row) noexcept nogil:
        cdef const SuffixArray* sa = &self.parts.sa[part]
        cdef int64_t length = lcp_byte(sa, row) & SATURATED
        if self.depth > SATURATED and not sa.compact:
            prefetch_long_lcps(sa, row, self.depth)
        if length == SATURATED and self.depth > SATURATED:
            length = min(least_lcp(sa, suffix_at(sa, row)), self.depth)
            if not is_exact(sa, suffix_at(sa, row)):
                self.compare(part, suffix_at(sa, row), part, suffix_at(sa, row - 1), &length)
        return min(length, self.depth)

    cdef Player play(self, Player contender, Player* holder) noexcept nogil:
        """Give the winner, and leave the loser. Both lengths are shared with the same row."""
        cdef Player other = holder[0]
        cdef int64_t length = contender.lcp
        cdef int64_t a = self.heads[contender.part].position, b = self.heads[other.part].position
        cdef int side = compare_numbers(other.lcp, length)  # the one that shares more is first
        if side == 0 and 0 <= length < self.depth:
            side = self.compare(contender.part, a, other.part, b, &length)
        else:
            length = min(length, other.lcp)
        cdef bint wins = sorts_first(side, contender.part, other.part)
        holder[0] = Player(other.part if wins else contender.part, length)
        return contender if wins else other

    cdef int compare(
        self, int64_t left, int64_t a, int64_t right, int64_t b, int64_t* length
    ) noexcept nogil:
        """As `compare_texts`. The suffixes of a long duplicate share the work of comparing it."""
        cdef const SuffixArray* sa = self.parts.sa
        cdef Repeat repeat = Repeat(left * self.parts.count + right, b - a, 0, 0)
        cdef Repeat* known
        cdef int64_t stop, stride, first = 0, unknown = 0
        cdef int side
        while True:
            stop = self.depth
            if self.repeats:
                stop = min(stop, ((a + length[0]) // STRIDE + 1) * STRIDE - a)
            side = compare_texts(&sa[left], a, &sa[right], b, length, stop)
            if length[0] < stop or stop == self.depth:
                break
            repeat.start = a + stop
            known = self.slot(repeat)
            if known.start == a + stop and known.distance == b - a and known.parts == repeat.parts:
                length[0] = min(known.end - a, self.depth)
                continue
            first = first if unknown else repeat.start
            unknown += 1
        for stride in range(unknown):
            repeat.start, repeat.end = first + stride * STRIDE, a + length[0]
            self.slot(repeat)[0] = repeat
        return side

    cdef Repeat* slot(self, Repeat repeat) noexcept nogil:
        cdef uint64_t mixer = 0x9E3779B97F4A7C15ULL
        cdef uint64_t key = (repeat.parts * mixer + repeat.distance) * mixer + repeat.start
        return &self.repeats[key * mixer >> (64 - MEMORY_BITS)]
