"""Tokens that are strings: numbering them, and looking them up in a sorted vocabulary."""

cimport cython
from cpython cimport array
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.ref cimport Py_INCREF
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp

import array

import numpy as np

from ..support._hashtable cimport key_of_bytes
from ..support._machine cimport prefetch
from ..support._pages cimport Pages, confirm, touch_all, watch_of
from ._apostrophes cimport has_loose_apostrophe
from ._interner cimport Interner
from ._scanner cimport WINDOW, Scanner, Token
from ._word_shapes cimport Sign, has_shape

cdef array.array NO_SYMBOLS = array.array("I")

cdef enum:
    RECENT = 1 << 16  # words that `spell` caches as Python strings
    LANES = 64  # searches that are interleaved, so that their cache misses overlap


def number_words(
    const uint8_t[::1] text not None,
    const int64_t[::1] starts not None,
    const int64_t[::1] ends not None,
    Scanner scanner not None,
    Interner interner not None,
):
    """Return each token's number in `interner`, with a 0 after each span, and their offsets."""
    offsets = np.empty(text.shape[0] + starts.shape[0], np.uint32)
    cdef uint32_t[::1] offset_cells = offsets
    numbers = np.empty(text.shape[0] + starts.shape[0], np.uint32)
    cdef uint32_t[::1] cells = numbers
    cdef int64_t span, at, size = 0
    cdef Token tokens[WINDOW]
    cdef int i
    with nogil:
        for span in range(starts.shape[0]):
            at = starts[span]
            while at < ends[span]:
                for i in range(scanner.next_many(&text[0], &at, ends[span], tokens)):
                    offset_cells[size] = tokens[i].start
                    cells[size] = interner.number(tokens[i].spelling, tokens[i].length)
                    size += 1
            offset_cells[size], cells[size] = at, 0
            size += 1
    return numbers[:size], offsets[:size]


def with_loose_apostrophes(queries):
    """Return the indices of the queries in which a word ends in an apostrophe."""
    return [
        number
        for number, query in enumerate(queries)
        if isinstance(query, str) and has_loose_apostrophe(<str>query)
    ]


def count_words(
    const uint8_t[::1] text, const int64_t[::1] starts, const int64_t[::1] ends, Scanner scanner
):
    """Return the number of tokens in each span."""
    counts = np.empty(starts.shape[0], np.int64)
    cdef int64_t[::1] cells = counts
    cdef int64_t span, at, count
    cdef Token tokens[WINDOW]
    with nogil:
        for span in range(starts.shape[0]):
            at, count = starts[span], 0
            while at < ends[span]:
                count += scanner.next_many(&text[0], &at, ends[span], tokens)
            cells[span] = count
    return counts


def hash_words(
    const uint8_t[::1] text, const int64_t[::1] starts, const int64_t[::1] ends, Scanner scanner
):
    """Return each token's 64-bit hash, with a 0 after each span, and the indices of those 0s."""
    keys = np.empty(text.shape[0] + starts.shape[0], np.uint64)
    zeros = np.empty(starts.shape[0], np.int64)
    cdef uint64_t[::1] cells = keys
    cdef int64_t[::1] zero_cells = zeros
    cdef int64_t span, at, size = 0
    cdef Token tokens[WINDOW]
    cdef int i
    with nogil:
        for span in range(starts.shape[0]):
            at = starts[span]
            while at < ends[span]:
                for i in range(scanner.next_many(&text[0], &at, ends[span], tokens)):
                    cells[size] = key_of_bytes(
                        0, tokens[i].spelling, tokens[i].length, at + 8 <= text.shape[0]
                    )
                    size += 1
            cells[size], zero_cells[span], size = 0, size, size + 1
    return keys[:size], zeros


@cython.final
cdef class Vocabulary:
    """A list of words, in which symbol s is `spellings[bounds[s - 1]:bounds[s]]`.

    If the words are sorted, it can be searched in place.
    """

    def __cinit__(
        self,
        const uint8_t[::1] spellings not None,
        const uint64_t[::1] bounds not None,
        Pages pages=None,
    ):
        self.pages, self.watch = pages, watch_of(pages)
        if len(bounds) < 2:
            raise ValueError("the vocabulary is empty")
        self.spellings, self.bounds = spellings, bounds

    def of_words(self, Vocabulary words not None):
        """Return a 0, then this vocabulary's symbol for each word of another, or 0 if absent."""
        symbols = np.zeros(words.bounds.shape[0], np.uint32)
        cdef uint32_t[::1] cells = symbols
        cdef Search searches[LANES]
        cdef int64_t first = 1, count, i
        with nogil:
            while first < cells.shape[0]:
                count = min(cells.shape[0] - first, <int64_t>LANES)
                for i in range(count):
                    searches[i].length = spelling(words, first + i, &searches[i].word)
                self.find_together(searches, count, &cells[first])
                first += count
        confirm(&words.watch)
        confirm(&self.watch)
        return symbols

    def of_text(self, bytes text not None, Scanner scanner not None):
        """Tokenize UTF-8 text and return its symbols, with 0 for each unknown word."""
        cdef array.array symbols = array.array("I")
        cdef const uint8_t* data = text
        cdef int64_t at = 0, count = LANES
        cdef Search searches[LANES]
        cdef uint32_t found[LANES]
        cdef Token token
        while count == LANES:
            count = 0
            while count < LANES and scanner.next(data, &at, len(text), &token):
                searches[count].word, searches[count].length = token.spelling, token.length
                count += 1
            self.find_together(searches, count, found)
            array.extend_buffer(symbols, <char*>found, count)
        confirm(&self.watch)
        return symbols

    def starting_with(self, bytes prefix not None):
        """Return the half-open range of the symbols whose words start with `prefix`."""
        cdef bytes past = prefix + b"\xff"  # this byte never occurs in UTF-8
        cdef Search searches[2]
        cdef uint32_t symbols[2]
        searches[0].word, searches[0].length = prefix, len(prefix)
        searches[1].word, searches[1].length = past, len(past)
        self.find_together(searches, 2, symbols)
        confirm(&self.watch)
        first = symbols[0] or searches[0].at + 1
        return first, max(searches[1].at + 1, first)

    def of_shape(self, int64_t first, int64_t stop, int64_t skip, const uint32_t[:, ::1] signs):
        """Return the symbols in a range whose words match a shape after `skip` bytes."""
        symbols = np.empty(stop - first, np.uint32)
        cdef uint32_t[::1] cells = symbols
        cdef const Sign* shape = <const Sign*>&signs[0, 0]
        cdef const uint8_t* word
        cdef int64_t symbol, length, size = 0
        cdef const uint8_t* lowest
        with nogil:
            spelling(self, first, &lowest)
            spelling(self, stop - 1, &word)
            touch_all(&self.watch, &self.bounds[first - 1], &self.bounds[stop - 1])
            touch_all(&self.watch, lowest, max(lowest, word))
            for symbol in range(first, stop):
                length = peek_spelling(self, symbol, &word)
                cells[size] = symbol
                size += has_shape(word + skip, length - skip, shape, signs.shape[0])
        confirm(&self.watch)
        return symbols[:size]

    def keys(self, const uint32_t[::1] symbols not None):
        """Return the hashes of the symbols' words, which equal those from `hash_words`."""
        keys = np.empty(symbols.shape[0], np.uint64)
        cdef uint64_t[::1] cells = keys
        cdef const uint8_t* word
        cdef int64_t i, length
        with nogil:
            for i in range(symbols.shape[0]):
                prefetch_spellings(self, &symbols[i], symbols.shape[0] - i)
                length = spelling(self, symbols[i], &word)
                cells[i] = key_of_bytes(0, word, length, False)
        confirm(&self.watch)
        return keys

    def spell(self, const uint32_t[::1] symbols not None):
        """Return the symbols' words. Creating strings dominates, so recent ones are cached."""
        cdef const uint8_t* word
        cdef int64_t length
        cdef Py_ssize_t i, slot
        cdef list words = PyList_New(symbols.shape[0])
        # Take the cache for this call alone, and put it back only if no damage was found.
        kept, self.recent = self.recent, None
        cdef list recent = kept[0] if kept else [None] * min(self.bounds.shape[0], RECENT)
        cdef array.array keys = kept[1] if kept else array.clone(NO_SYMBOLS, len(recent), True)
        for i in range(symbols.shape[0]):
            slot = min(symbols[i] % RECENT, len(recent) - 1)
            if keys.data.as_uints[slot] != symbols[i] or not symbols[i]:
                length = spelling(self, symbols[i], &word)
                recent[slot] = (<const char*>word)[:length].decode("utf-8", "replace")
                keys.data.as_uints[slot] = symbols[i]
            spelled = recent[slot]
            Py_INCREF(spelled)
            PyList_SET_ITEM(words, i, spelled)
        confirm(&self.watch)
        self.recent = recent, keys
        return words

    cdef void find_together(
        self, Search* searches, int64_t count, uint32_t* symbols
    ) noexcept nogil:
        """Run several binary searches in lockstep, and write each word's symbol or 0.

        Only the words where a search ends are verified: if they are right, so is the search.
        """
        cdef int64_t size = self.bounds.shape[0], half, i, length
        cdef const uint8_t* word
        cdef Search* search
        for i in range(count):
            searches[i].at = 0
        while size > 1:
            half = size >> 1
            size -= half
            for i in range(count):
                peek_spelling(self, searches[i].at + half, &word)
                prefetch(word)
            for i in range(count):
                search = searches + i
                length = peek_spelling(self, search.at + half, &word)
                search.at += half * (compare(word, length, search) <= 0)
                prefetch(&self.bounds[search.at + (size >> 1)])
        for i in range(count):
            spelling(self, searches[i].at + 1, &word)
            length = spelling(self, searches[i].at, &word)
            symbols[i] = 0 if compare(word, length, searches + i) else searches[i].at


cdef inline int64_t compare(
    const uint8_t* word, int64_t length, const Search* search
) noexcept nogil:
    """Compare a word with the search's target. The result is negative if it sorts first."""
    return memcmp(word, search.word, min(length, search.length)) or length - search.length
