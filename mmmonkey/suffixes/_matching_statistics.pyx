"""Matching statistics: the longest match that ends at each position of a text.

The name is Chang and Lawler's (1994), who measure from where a match starts.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.time cimport time_t

import numpy as np

from ..support._hashtable cimport extended
from ..support._interrupts cimport heed_interrupt
from ..support._pages cimport is_cold
from ._successors cimport first_with, longest_ending
from ._batched_search cimport LANES, read_ahead_of
from ._part cimport Parts, SuffixArray, confirm_parts, in_own_symbols, row_token
from ._binary_search cimport Search, find, locate, widen


cdef enum:
    MEMORY = 1 << 19  # 64-bit words in the cache of misses
    PATIENCE = 1 << 15  # tokens to search for before that cache is allocated
    BRIEF = 48  # in a compact file, a shorter match is faster to search for again than to extend
    HEAD = 4  # a slot's words for a miss and the length found. Each part's range of rows follows


@cython.final
cdef class Endings:
    """Finds the longest ending (suffix) of a text that occurs in the corpus.

    The cost grows with the ending's length, however few tokens are dropped. A periodic text misses
    in the same way in each period, so the results of long misses are cached.
    """

    def __cinit__(self, Parts parts not None, int64_t most, bint continued=False):
        """If `continued` is set, count an ending only if a token follows it somewhere."""
        self.parts, self.continued = parts, continued
        self.leftward = not continued
        for i in range(parts.count):
            self.leftward &= parts.sa[i].compact != NULL and parts.sa[i].common == NULL
        self.slots = max(MEMORY // (HEAD + 2 * parts.count), 64)
        self.searches = <Search*>calloc(parts.count, sizeof(Search))
        # Endings are renumbered for each file of a collection. Untouched pages cost nothing.
        self.query = <uint32_t*>malloc(4 * (most + 1 if parts.sa.common else 1))
        if not self.searches or not self.query:
            raise MemoryError

    def __dealloc__(self):
        free(self.searches)
        free(self.query)
        free(self.memory)

    cdef int64_t longest(self, const uint32_t* end, int64_t most) noexcept nogil:
        """Find the longest ending of up to `most` tokens, and return its count.

        The search drops 0, 1, 3, 7... tokens, and then bisects.
        """
        cdef int64_t present = 0, absent = most + 1, step = 1, trial, count = 0
        if self.leftward:
            return self.longest_leftward(end, most)
        while absent - present > 1:
            trial = max(absent - step, (present + absent) >> 1)
            count = self.find_exactly(end, trial)
            if count:
                present = trial
            else:
                absent = trial
                step = min(2 * step, absent)
        self.length = present
        return self.find_exactly(end, present) if present and not count else count

    cdef int64_t longest_leftward(self, const uint32_t* end, int64_t most) noexcept nogil:
        """Find the longest ending in one backward search, which needs all parts to be compact."""
        cdef Search* search
        cdef int64_t i, count = 0
        self.length = 0
        for i in range(self.parts.count):
            search = &self.searches[i]
            search.length = longest_ending(
                self.parts.sa[i].compact, end, most, &search.low, &search.high
            )
            self.length = max(self.length, search.length)
        for i in range(self.parts.count):
            search = &self.searches[i]
            if not 0 < search.length == self.length:
                search.high = search.low
            search.query, search.length, search.known = end - self.length, self.length, self.length
            count += search.high - search.low
        return count

    cdef int64_t longest_after(self, Miss miss, const uint32_t* end, int64_t most) noexcept nogil:
        """Call `longest` through the cache. The same miss must always have the same `most`."""
        cdef int64_t* slot = self.slot_for(miss)
        cdef int64_t place = miss.place, i, count = 0
        cdef Search* search
        if not slot:
            return self.longest(end, most)
        if slot[0] == place and slot[1] == miss.length and slot[2] == miss.token:
            self.length = slot[3]
            for i in range(self.parts.count):
                search = &self.searches[i]
                search.query, search.length = end - self.length, self.length
                search.known = self.length
                search.low, search.high = slot[HEAD + 2 * i], slot[HEAD + 2 * i + 1]
                count += search.high - search.low
            return count
        count = self.longest(end, most)
        if count:
            slot[0], slot[1], slot[2], slot[3] = place, miss.length, miss.token, self.length
            for i in range(self.parts.count):
                search = &self.searches[i]
                slot[HEAD + 2 * i], slot[HEAD + 2 * i + 1] = search.low, search.high
        return count

    cdef int64_t find_exactly(self, const uint32_t* end, int64_t length) noexcept nogil:
        cdef const SuffixArray* sa
        cdef const uint32_t* own
        cdef int64_t i, count = 0
        cdef bint counts = not self.continued
        for i in range(self.parts.count):
            sa = &self.parts.sa[i]
            own = in_own_symbols(sa, end - length, length, self.query)
            if find(sa, &self.searches[i], own, length):
                count += self.searches[i].high - self.searches[i].low
                counts = counts or row_token(sa, self.searches[i].high - 1, length) != 0
        return count if counts else 0

    cdef int64_t* slot_for(self, Miss miss) noexcept nogil:
        cdef int64_t words = HEAD + 2 * self.parts.count
        cdef uint64_t key
        if not miss.place:
            return NULL
        # Most texts miss too seldom to be worth the cost of zeroing the table.
        self.spent += miss.length
        if not self.memory and self.spent > PATIENCE:
            self.memory = <int64_t*>calloc(self.slots * words, sizeof(int64_t))
        if not self.memory:
            return NULL
        key = extended(extended(miss.place, miss.length), miss.token)
        return self.memory + key % <uint64_t>self.slots * words


@cython.final
cdef class Matcher:
    """Computes a text's matching statistics in one pass, a batch of positions at a time.

    The parts must be of one file, and the text in that file's symbols. The parts advance together,
    because a match that loses its first token may move to the next part.
    """

    cdef Endings endings
    cdef const uint32_t[::1] symbols
    cdef int64_t position

    def __cinit__(self, Parts parts not None, const uint32_t[::1] symbols not None):
        self.endings, self.symbols = Endings(parts, symbols.shape[0]), symbols

    def take(self, int64_t count):
        """Return the match lengths and counts for up to `count` more positions."""
        table = np.empty((2, min(count, self.symbols.shape[0] - self.position)), np.int64)
        cdef int64_t[:, ::1] cells = table
        cdef const uint32_t* ahead
        cdef int64_t i
        cdef time_t heard = 0
        with nogil:
            for i in range(cells.shape[1]):
                # Inside a long match there is no new search to read ahead for.
                if i % LANES == 0 and self.endings.length < LANES and is_cold():
                    ahead = &self.symbols[self.position]
                    read_ahead_of(self.endings.parts, ahead, cells.shape[1] - i)
                cells[1, i] = self.advance()
                cells[0, i] = self.endings.length
                if i & 15 == 0:
                    heed_interrupt(&heard)
        confirm_parts(self.endings.parts)
        return table[0], table[1]

    cdef int64_t advance(self) noexcept nogil:
        cdef const uint32_t* token = &self.symbols[self.position]
        cdef int64_t length = self.endings.length, count
        cdef Miss miss = Miss(0, length, token[0])
        if length >= LONG:
            miss.place = self.first_place()
        self.position += 1
        if self.endings.leftward and length < BRIEF:
            return self.endings.longest(token + 1, length + 1)
        count = self.extend() if length else 0
        if count == 0:
            return self.endings.longest_after(miss, token + 1, max(length, 1))
        self.endings.length += 1
        return count

    cdef int64_t extend(self) noexcept nogil:
        """Extend the match by one token, searching only the rows that have matched so far."""
        cdef Search* searches = self.endings.searches
        cdef const SuffixArray* sa = self.endings.parts.sa
        cdef int64_t i, count = 0
        for i in range(self.endings.parts.count):
            searches[i].length += 1
            if sa[i].compact:
                narrow_compact(&sa[i], &searches[i])
                count += searches[i].high - searches[i].low
                continue
            locate(&sa[i], &searches[i])
            count += widen(&sa[i], &searches[i])
        return count

    cdef size_t first_place(self) noexcept nogil:
        cdef const Search* searches = self.endings.searches
        cdef const SuffixArray* sa = self.endings.parts.sa
        cdef int64_t i
        for i in range(self.endings.parts.count):
            if searches[i].low < searches[i].high:
                return sa[i].name + searches[i].low
        return 0


cdef inline void narrow_compact(const SuffixArray* sa, Search* search) noexcept nogil:
    """Narrow the rows by the query's last token, at a cost that is not O(length)."""
    cdef int64_t depth = search.length - 1, symbol = search.query[depth]
    search.low = first_with(sa.compact, search.low, search.high, depth, max(symbol, 1))
    search.high = first_with(sa.compact, search.low, search.high, depth, symbol + 1)
