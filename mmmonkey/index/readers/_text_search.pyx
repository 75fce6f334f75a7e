"""Finding a text among a tokenizer's tokens, however it was tokenized in the corpus."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, qsort
from libc.string cimport memcmp

import numpy as np

from ...suffixes._part cimport Parts, SuffixArray, row_token
from ...suffixes._context_tree cimport first_after, first_from
from ...support._growable cimport grown
from ...support._pages cimport confirm
from ...text._integer_symbols cimport Numbering
from ...text._token_texts cimport Tail, TokenTexts


cdef enum:
    FEW = 24  # with at most this many rows, read their next tokens instead of searching for each


cdef struct Way:  # rows that begin with `length` tokens, which spell the text up to `reached`
    int64_t low
    int64_t high
    int64_t length
    int64_t reached


cdef struct Ways:
    Way* each
    int64_t size
    int64_t capacity


@cython.final
cdef class TextSearch:
    """Finds every sequence of a file's tokens that spells a text. It is not thread-safe.

    With `closed`, the text must end at a token boundary. With `unfinished`, it may end anywhere.
    """

    cdef TokenTexts texts
    cdef Numbering numbering
    cdef Parts parts
    cdef bint closed, unfinished
    cdef Ways pending, found
    cdef const SuffixArray* sa
    cdef const uint8_t* text
    cdef int64_t size

    def __cinit__(
        self,
        TokenTexts texts not None,
        Numbering numbering not None,
        Parts parts not None,
        bint closed=False,
        bint unfinished=False,
    ):
        self.unfinished = unfinished
        self.texts, self.numbering, self.parts, self.closed = texts, numbering, parts, closed

    def __dealloc__(self):
        free(self.pending.each)
        free(self.found.each)

    def count(self, bytes text not None):
        return self.count_in_parts(text, len(text), NULL)

    def count_many(
        self, bytes texts not None, const int64_t[::1] bounds not None, int64_t[::1] counts not None
    ):
        """Add to `counts[i]` the count of `texts[bounds[i]:bounds[i + 1]]`."""
        cdef const uint8_t* data = texts
        cdef int64_t i
        with nogil:
            for i in range(counts.shape[0]):
                counts[i] += self.count_in_parts(data + bounds[i], bounds[i + 1] - bounds[i], NULL)

    def count_beginnings(self, bytes text not None):
        """Count the hits of each byte prefix of the text that end at a token boundary."""
        cdef const uint8_t* data = text
        cdef int64_t size = len(text)
        counts = np.zeros(size + 1, np.int64)
        cdef int64_t[::1] cells = counts
        with nogil:
            cells[size] = self.count_in_parts(data, size, &cells[0])
        return counts

    def runs(self, bytes text not None):
        """Return (part, row, length) for each token sequence that contains the text."""
        cdef int64_t part, i
        runs = []
        for part in range(self.parts.count):
            self.search(&self.parts.sa[part], text, len(text), NULL)
            for i in range(self.found.size):
                runs.append((part, self.found.each[i].low, self.found.each[i].length))
        return runs

    cdef int64_t count_in_parts(
        self, const uint8_t* text, int64_t size, int64_t* beginnings
    ) except -1 nogil:
        cdef int64_t part, i, total = 0
        for part in range(self.parts.count):
            self.search(&self.parts.sa[part], text, size, beginnings)
            for i in range(self.found.size):
                total += self.found.each[i].high - self.found.each[i].low
        return total

    cdef int search(
        self, const SuffixArray* sa, const uint8_t* text, int64_t size, int64_t* beginnings
    ) except -1 nogil:
        cdef Way way = Way(0, sa.count, 0, 0)
        self.sa, self.text, self.size = sa, text, size
        self.pending.size = self.found.size = 0
        if size:
            self.try_tokens(way, self.texts.tails, self.texts.tail_count)
        while self.pending.size:
            self.pending.size -= 1
            way = self.pending.each[self.pending.size]
            if beginnings:
                beginnings[way.reached] += way.high - way.low
            if way.high - way.low <= FEW:
                self.try_rows(way)
            else:
                self.try_tokens(way, self.texts.heads, self.texts.head_count)
        drop_repeats(&self.found)
        return confirm(&sa.pages)

    cdef int try_tokens(self, Way way, const Tail* tails, int64_t high) except -1 nogil:
        """Search the rows for each token of the vocabulary that fits the rest of the text."""
        cdef int64_t low = 0, depth
        for depth in range(self.size - way.reached):
            high = first_tail(tails, low, high, depth, self.text[way.reached + depth] + 1)
            low = first_tail(tails, low, high, depth, self.text[way.reached + depth])
            while low < high and tails[low].length == depth + 1:
                self.look_for(way, tails[low].token, depth + 1)
                low += 1
            if low == high:
                return 0
        for low in range(low, high):
            if self.may_end(tails[low].text + self.size - way.reached):
                self.look_for(way, tails[low].token, self.size - way.reached)
        return 0

    cdef int look_for(self, Way way, int64_t token, int64_t spelled) except -1 nogil:
        cdef int64_t symbol = self.numbering.symbol(token)
        cdef int64_t low = first_from(self.sa, way.low, way.high, way.length, symbol), high
        if not symbol or low == way.high:
            return 0
        if way.length == 0:
            high = first_from(self.sa, low, way.high, 0, symbol + 1)
        elif row_token(self.sa, low, way.length) == symbol:
            high = first_after(self.sa, low, way.high, way.length, symbol)
        else:
            return 0
        return self.take(way, low, high, spelled)

    cdef int try_rows(self, Way way) except -1 nogil:
        """Compare each token that follows in the rows with the rest of the text."""
        cdef int64_t low = way.low, high, symbol, start, length, left = self.size - way.reached
        cdef int64_t spelled
        cdef const uint8_t* spelling
        cdef uint64_t token
        while low < way.high:
            symbol = row_token(self.sa, low, way.length)
            high = first_after(self.sa, low, way.high, way.length, symbol)
            token = self.numbering.value(symbol)
            if token < <uint64_t>self.texts.bounds.shape[0] - 1:
                start = self.texts.bounds[token]
                length = self.texts.bounds[token + 1] - start
                spelling, spelled = &self.texts.text[start], min(length, left)
                if length and not memcmp(spelling, self.text + way.reached, spelled):
                    if length <= left or self.may_end(spelling + left):
                        self.take(way, low, high, spelled)
            low = high
        return 0

    cdef bint may_end(self, const uint8_t* inside_token) noexcept nogil:
        cdef bint is_edge = self.texts.edges[inside_token - &self.texts.text[0]]
        return self.unfinished or (is_edge and not self.closed)

    cdef int take(self, Way way, int64_t low, int64_t high, int64_t spelled) except -1 nogil:
        cdef Way longer = Way(low, high, way.length + 1, way.reached + spelled)
        if low < high:
            append(&self.found if longer.reached == self.size else &self.pending, longer)
        return 0


cdef int append(Ways* ways, Way way) except -1 nogil:
    if ways.size == ways.capacity:
        ways.each = <Way*>grown(ways.each, &ways.capacity, sizeof(Way))
    ways.each[ways.size] = way
    ways.size += 1
    return 0


cdef void drop_repeats(Ways* ways) noexcept nogil:
    """Drop overlapping ranges of rows: a text that starts twice in one token is one hit."""
    cdef int64_t i, kept = 1
    if ways.size > 1:
        qsort(ways.each, ways.size, sizeof(Way), compare_ways)
        for i in range(1, ways.size):
            ways.each[kept] = ways.each[i]
            if ways.each[kept].low >= ways.each[kept - 1].high:
                kept += 1
        ways.size = kept


cdef inline int64_t first_tail(
    const Tail* tails, int64_t low, int64_t high, int64_t depth, int byte
) noexcept nogil:
    """Return the first tail with at least `byte` at `depth`. All reach it, and agree before it."""
    cdef int64_t middle
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if tails[middle].text[depth] < byte else (low, middle)
    return low


cdef int compare_ways(const void* left, const void* right) noexcept nogil:
    cdef const Way* a = <const Way*>left
    cdef const Way* b = <const Way*>right
    cdef int64_t side = a.low - b.low or a.length - b.length
    return min(max(side, -1), 1)
