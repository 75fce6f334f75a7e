"""A merge of the rows of several parts into the order of a single suffix array.

It is an LCP-aware loser tree (Bingmann, Eberle and Sanders, 2017): each loser stores its LCP with
the row that beat it. Most comparisons are decided by those LCPs, without reading any text.
"""

from libc.stdint cimport int64_t, uint8_t

import numpy as np

from ..support._machine cimport prefetch
from ._long_match_cache cimport MEANWHILE, SHORT_MATCH, Duplicate, LongMatchCache, Match
from ._part cimport (
    SATURATED, Parts, SuffixArray, address_of, is_exact, lcp_byte, least_lcp, peek_suffix,
    prefetch_long_lcps, prefetch_suffix, suffix_at,
)
from ._binary_search cimport next_break


cdef enum:
    SHALLOW = 512  # up to this depth, no match is long enough to be worth remembering
    CACHE_BYTES = 1 << 24


cdef class MergedRows:
    """Merges rows by their first `depth` tokens. `starts` and `stops` bound each part's rows."""

    def __cinit__(self, Parts parts not None, int64_t depth, starts, stops):
        cdef int64_t size = parts.count * (sizeof(Head) + sizeof(Player)), offset = 0
        cdef uint8_t[::1] buffer = np.zeros(size, np.uint8)
        cdef Py_ssize_t i
        self.parts, self.depth, self.buffer = parts, depth, buffer
        self.heads = <Head*>&buffer[0]
        self.losers = <Player*>(self.heads + parts.count)
        self.duplicates = LongMatchCache(CACHE_BYTES) if depth > SHALLOW else None
        for i in range(parts.count):
            self.heads[i].end, self.heads[i].stop = starts[i], stops[i]
            self.heads[i].offset = offset
            offset += parts.sa[i].length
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
        if end < head.stop and self.parts.count > 1:  # for the comparisons to come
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
        """Return the winner, and leave the loser in `holder`. Both LCPs are with the same row."""
        cdef Player other = holder[0]
        cdef int64_t length = contender.lcp
        cdef int64_t a = self.heads[contender.part].position, b = self.heads[other.part].position
        cdef int side = compare_numbers(other.lcp, length)  # the one with the greater LCP is first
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
        """Compare two suffixes like `compare_texts`, using the cache to skip long duplicates."""
        cdef const SuffixArray* sa = self.parts.sa
        if self.duplicates is None:
            return compare_texts(&sa[left], a, &sa[right], b, length, self.depth)
        cdef int64_t x = self.heads[left].offset + a, y = self.heads[right].offset + b
        cdef int64_t start = min(x, y), distance = max(x, y) - start, known = length[0], stop
        cdef Duplicate ahead
        cdef bint is_new = False
        cdef int side
        while True:
            stop = min(max(length[0], <int64_t>SHORT_MATCH) + MEANWHILE, self.depth)
            side = compare_texts(&sa[left], a, &sa[right], b, length, stop)
            if length[0] < stop or stop == self.depth:
                break
            ahead = self.duplicates.nearest(distance, start + stop)
            if ahead.start - start > stop:
                is_new, stop = True, min(ahead.start - start, self.depth)
                side = compare_texts(&sa[left], a, &sa[right], b, length, stop)
                if length[0] < stop or stop == self.depth:
                    break
            # The depth may have cut a cached match short, so the comparison goes on from its end.
            length[0] = min(ahead.start + ahead.match.length - start, self.depth)
        if is_new:
            self.duplicates.remember(Duplicate(distance, start, Match(length[0], 0, 0)), known)
        return side
