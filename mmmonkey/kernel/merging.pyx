# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The rows of several parts, in the order that one sort would give them.

A tree of losers, each of which knows what it shares with the row that beat it. Most games are
decided by those lengths, without reading any text.
"""

from libc.stdint cimport int64_t, uint8_t

import numpy as np

from .machine cimport prefetch
from .part cimport SATURATED, Parts, Rows, address_of, shared_length, token_at
from .search cimport next_break


cdef class Merge:
    """Sorts by the first `depth` tokens. `starts` and `stops` bound each part's rows."""

    def __cinit__(self, Parts parts not None, int64_t depth, starts, stops):
        cdef uint8_t[::1] room = np.empty(parts.count * (sizeof(Head) + sizeof(Player)), np.uint8)
        cdef Py_ssize_t i
        self.parts, self.depth, self.room = parts, depth, room
        self.heads = <Head*>&room[0]
        self.losers = <Player*>(self.heads + parts.count)
        for i in range(parts.count):
            self.heads[i].end, self.heads[i].stop = starts[i], stops[i]
        self.winner = self.start(1)

    cdef Player start(self, int64_t node) noexcept nogil:
        if node >= self.parts.count:
            return self.advance(node - self.parts.count, True)
        self.losers[node] = self.start(2 * node)
        return self.play(self.start(2 * node + 1), &self.losers[node])

    cdef bint pop(self, Run* run) noexcept nogil:
        cdef int64_t part = self.winner.part, node = (part + self.parts.count) >> 1
        cdef Head head = self.heads[part]
        if self.winner.shared < 0:
            return False
        run[0] = Run(part, head.row, head.end - head.row, self.winner.shared, self.ended)
        cdef Player winner = self.advance(part, False)
        while node:
            winner = self.play(winner, &self.losers[node])
            node >>= 1
        self.winner = winner
        self.ended = (
            0 < winner.shared < self.depth
            and token_at(&self.parts.rows[part], head.position + winner.shared) == 0
        )
        return True

    cdef Player advance(self, int64_t part, bint first) noexcept nogil:
        """Move a part on to its next run."""
        cdef const Rows* rows = &self.parts.rows[part]
        cdef Head* head = &self.heads[part]
        cdef int64_t row = head.end, end = row + 1
        if row >= head.stop:
            return Player(part, -1)
        if self.depth <= SATURATED:
            end = next_break(rows, end, head.stop, self.depth)
        else:
            while end < head.stop and shared_length(rows, end, self.depth) == self.depth:
                end += 1
        head.row, head.end, head.position = row, end, rows.suffixes[row]
        if end < head.stop:
            prefetch(address_of(rows, rows.suffixes[end]))
            prefetch(rows.suffixes + end + 32)
        return Player(part, 0 if first else shared_length(rows, row, self.depth))

    cdef Player play(self, Player contender, Player* holder) noexcept nogil:
        """Give the winner, and leave the loser. Both lengths are shared with the same row."""
        cdef Player other = holder[0]
        cdef int64_t length = contender.shared
        cdef bint wins = length >= other.shared
        if length == other.shared and 0 <= length < self.depth:
            wins = 0 >= compare_texts(
                &self.parts.rows[contender.part],
                self.heads[contender.part].position,
                &self.parts.rows[other.part],
                self.heads[other.part].position,
                &length,
                self.depth,
            )
        else:
            length = min(length, other.shared)
        holder[0] = Player(other.part if wins else contender.part, length)
        return contender if wins else other
