"""Merging runs with a tree of losers and offset-value codes (Conner 1977; Do and Graefe 2023).

A row's code holds its LCP with an earlier row, its next token after that prefix, and its run. Two
codes relative to the same row compare as their rows do. So most games are one integer comparison,
and the loser's code remains valid relative to the winner. Only a tie reads text.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

from .._long_match_cache cimport LongMatchCache, Match
from ._whole_match cimport whole_match
from ...support._machine cimport prefetch
from ._run cimport LONG, LONGEST, position_in
from ._build_tokens cimport address, token, tokens_of


cdef class Runs:
    """The runs of one text, in the order of their positions in it."""

    def __cinit__(self, text, runs, int64_t longest_document):
        cdef const uint8_t[::1] rows
        cdef const uint32_t[::1] long_lcps
        self.tokens, self.count = tokens_of(text), len(runs)
        cdef uint8_t[::1] memory = np.zeros(self.count * sizeof(Cursor), np.uint8)
        self.cursors, self.arrays = <Cursor*>&memory[0], (text, runs, memory)
        for i, run in enumerate(runs):
            rows, long_lcps = run.rows, run.long_lcps
            self.cursors[i].rows, self.cursors[i].long_lcps = &rows[0], &long_lcps[0]
            self.cursors[i].origin, self.cursors[i].width = run.start, run.width
        lcp_shift, run_bits = 64 - int(longest_document).bit_length(), len(runs).bit_length()
        # No token field is all ones, so that no row's code equals the code for a run's end.
        greatest = min((1 << lcp_shift - run_bits) - 2, 0xFFFFFFFF)
        self.layout = Layout(lcp_shift, run_bits, greatest, (1 << run_bits) - 1)


cdef class RowSource:
    """The base class for a source of sorted rows, which a `Filler` reads."""

    cdef void take(self, int64_t* positions, int64_t* lcps, int64_t count) noexcept nogil:
        pass


cdef class Tournament(RowSource):
    """Merges a range of each run. `starts` has each range's first row and first long LCP.

    The class is not final: with `break_tie` inlined, the loop of `take` would run out of registers.
    """

    def __cinit__(
        self, Runs runs not None, const int64_t[:, :] starts not None,
        const int64_t[:] stops not None, LongMatchCache duplicates not None,
    ):
        cdef uint8_t[::1] memory = np.empty(runs.count * sizeof(Cursor), np.uint8)
        cdef Cursor* cursor
        cdef Py_ssize_t run
        self.runs, self.duplicates, self.memory = runs, duplicates, memory
        self.tokens, self.layout, self.cursors = runs.tokens, runs.layout, <Cursor*>&memory[0]
        # With all leaves at one depth, the CPU can predict when a row has reached the root.
        self.losers = np.empty(1 << int(runs.count - 1).bit_length(), np.uint64)
        with nogil:
            for run in range(runs.count):
                cursor = &self.cursors[run]
                cursor[0] = runs.cursors[run]
                cursor.rows += starts[run, 0] * cursor.width
                cursor.long_lcps += starts[run, 1]
                cursor.remaining, cursor.taken = stops[run] - starts[run, 0], BATCH
                self.ask_for_batch(cursor)
                cursor.coming_lcps[0] = 0  # the first rows' codes are relative to the empty text
            self.winner = self.play_below(1)

    cdef void take(self, int64_t* positions, int64_t* lcps, int64_t count) noexcept nogil:
        """Store the next `count` rows, which must exist. The very first has an LCP of 0."""
        cdef Layout layout = self.layout
        cdef uint64_t* losers = &self.losers[0]
        cdef uint64_t winner = self.winner, other, run, node, leaves = self.losers.shape[0]
        cdef int64_t row
        for row in range(count):
            run = winner & layout.run_mask
            positions[row], lcps[row] = self.cursors[run].position, ~winner >> layout.lcp_shift
            winner = self.advance(run)
            node = (leaves + run) >> 1
            while node:
                other = losers[node]
                if winner ^ other > layout.run_mask:
                    losers[node], winner = max(winner, other), min(winner, other)
                else:
                    winner = self.break_tie(winner, &losers[node])
                node >>= 1
        self.winner = winner

    cdef uint64_t play_below(self, Py_ssize_t node) noexcept nogil:
        if node >= self.losers.shape[0] + self.runs.count:
            return ~<uint64_t>0
        if node >= self.losers.shape[0]:
            return self.advance(node - self.losers.shape[0])
        cdef uint64_t left = self.play_below(2 * node), right = self.play_below(2 * node + 1)
        self.losers[node] = max(left, right)
        if left ^ right > self.layout.run_mask:
            return min(left, right)
        return self.break_tie(min(left, right), &self.losers[node])

    cdef uint64_t break_tie(self, uint64_t code, uint64_t* loser) noexcept nogil:
        """Return the winner of `code` and `loser`. Store the other's new code in `loser`."""
        cdef uint64_t first = min(code, loser[0]), second = max(code, loser[0])
        if ~second == 0:  # both runs have ended
            return second
        cdef int64_t a = self.cursors[first & self.layout.run_mask].position
        cdef int64_t b = self.cursors[second & self.layout.run_mask].position
        cdef int64_t known = ~code >> self.layout.lcp_shift
        cdef Match match = whole_match(self.duplicates, &self.tokens, a, b, known)
        # The first run has the earlier positions, and so wins if the texts are equal.
        cdef uint64_t winner = first if match.earlier_token <= match.later_token else second
        loser[0] = self.code(
            match.length,
            max(match.earlier_token, match.later_token),
            (first ^ second ^ winner) & self.layout.run_mask,
        )
        return winner

    cdef inline uint64_t code(self, uint64_t lcp, uint32_t after, uint64_t run) noexcept nogil:
        cdef uint64_t value = min(after, self.layout.greatest_token)
        return ~lcp << self.layout.lcp_shift | value << self.layout.token_shift | run

    cdef inline uint64_t advance(self, uint64_t run) noexcept nogil:
        cdef Cursor* cursor = &self.cursors[run]
        if cursor.taken == BATCH:
            self.code_batch(cursor, run)
            self.ask_for_batch(cursor)
        cursor.position = cursor.positions[cursor.taken]
        cursor.taken += 1
        return cursor.codes[cursor.taken - 1]

    cdef void code_batch(self, Cursor* cursor, uint64_t run) noexcept nogil:
        cdef int64_t i, lcp, position, above = cursor.position
        for i in range(cursor.coming):
            position, lcp = cursor.coming_positions[i], cursor.coming_lcps[i]
            if lcp == LONGEST and above + lcp < self.tokens.length:
                lcp = whole_match(self.duplicates, &self.tokens, above, position, lcp).length
            cursor.codes[i] = self.code(lcp, token(&self.tokens, position + lcp), run)
            cursor.positions[i] = above = position
        if cursor.coming < BATCH:
            cursor.codes[cursor.coming] = ~<uint64_t>0
        cursor.taken = 0

    cdef void ask_for_batch(self, Cursor* cursor) noexcept nogil:
        cdef int64_t i, lcp, position, count = min(cursor.remaining, <int64_t>BATCH)
        cdef const uint8_t* row = cursor.rows
        cdef const uint8_t* text
        for i in range(count):
            position, lcp = cursor.origin + position_in(row, cursor.width), row[0]
            if lcp == LONG:
                lcp = cursor.long_lcps[0]
                cursor.long_lcps += 1
            cursor.coming_positions[i], cursor.coming_lcps[i] = position, lcp
            text = address(&self.tokens, position + lcp)
            prefetch(text)
            prefetch(text + 64)
            row += cursor.width
        prefetch(row + 128)
        cursor.rows, cursor.coming = row, count
        cursor.remaining -= count
