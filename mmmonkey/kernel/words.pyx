# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Tokens that are words: finding them in UTF-8, and in a sorted vocabulary."""

cimport cython
from cpython cimport array
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp

import array

import numpy as np

from .lexicon cimport Lexicon
from .utf8 cimport read_character


cdef enum:  # the classes of characters
    OTHER = 0
    SPACE = 1
    LETTER = 2
    MARK = 3
    APOSTROPHE = 4


cdef inline int64_t next_word(
    const uint8_t* text, int64_t* at, int64_t end, const uint8_t* classes
) noexcept nogil:
    """Give the start of the next token and move `at` to its end. The two are equal at `end`."""
    cdef int64_t start = at[0], ahead
    cdef uint8_t first = SPACE, kind
    while first == SPACE:
        start = at[0]
        if start >= end:
            return start
        first = classes[read_character(text, at, end)]
    cdef bint wordy = first == LETTER or first == MARK
    ahead = at[0]
    while ahead < end:
        kind = classes[read_character(text, &ahead, end)]
        if wordy and kind == APOSTROPHE and ahead < end:
            if classes[read_character(text, &ahead, end)] != LETTER:
                break
        elif not (kind == MARK or (wordy and kind == LETTER)):
            break
        at[0] = ahead
    return start


def number_words(
    const uint8_t[::1] text not None,
    const int64_t[::1] starts not None,
    const int64_t[::1] ends not None,
    const uint8_t[::1] classes not None,
    Lexicon lexicon not None,
):
    """Each token's number in `lexicon`, with a 0 after each span; and where each of those is."""
    offsets = np.empty(text.shape[0] + starts.shape[0], np.uint32)
    cdef uint32_t[::1] offset_cells = offsets
    numbers = np.empty(text.shape[0] + starts.shape[0], np.uint32)
    cdef uint32_t[::1] cells = numbers
    cdef int64_t span, start, at, size = 0
    with nogil:
        for span in range(starts.shape[0]):
            at = starts[span]
            while True:
                start = next_word(&text[0], &at, ends[span], &classes[0])
                offset_cells[size] = start
                if start == at:
                    break
                cells[size] = lexicon.number(&text[start], at - start)
                size += 1
            cells[size] = 0
            size += 1
    return numbers[:size], offsets[:size]


@cython.final
cdef class Vocabulary:
    """Sorted words, searched in place. Symbol s is `spellings[bounds[s - 1]:bounds[s]]`."""

    cdef const uint8_t[::1] spellings
    cdef const uint64_t[::1] bounds

    def __cinit__(self, const uint8_t[::1] spellings not None, const uint64_t[::1] bounds not None):
        if len(bounds) < 2:
            raise ValueError("the vocabulary is empty")
        self.spellings, self.bounds = spellings, bounds

    def of_words(self, Vocabulary words not None):
        """A 0, then the symbol here of each word of another vocabulary."""
        symbols = np.zeros(words.bounds.shape[0], np.uint32)
        cdef uint32_t[::1] cells = symbols
        cdef const uint8_t* word
        cdef int64_t i, length
        with nogil:
            for i in range(1, cells.shape[0]):
                length = words.spelling(i, &word)
                cells[i] = self.symbol(word, length)
        return symbols

    def of_text(self, bytes text not None, bytes classes not None):
        """The symbols of the tokens in UTF-8 text; 0 for a word that is not here."""
        cdef array.array symbols = array.array("I")
        cdef const uint8_t* data = text
        cdef int64_t start, at = 0
        cdef uint32_t symbol
        while True:
            start = next_word(data, &at, len(text), classes)
            if start == at:
                return symbols
            symbol = self.symbol(data + start, at - start)
            array.extend_buffer(symbols, <char*>&symbol, 1)

    def spell(self, const uint32_t[::1] symbols not None):
        """A list of the words."""
        cdef const uint8_t* word
        cdef int64_t length
        cdef Py_ssize_t i
        words = []
        for i in range(symbols.shape[0]):
            length = self.spelling(symbols[i], &word)
            words.append((<const char*>word)[:length].decode("utf-8", "replace"))
        return words

    cdef int64_t spelling(self, int64_t symbol, const uint8_t** word) noexcept nogil:
        symbol = min(max(symbol, 1), self.bounds.shape[0] - 1)
        cdef uint64_t end = min(self.bounds[symbol], <uint64_t>self.spellings.shape[0])
        cdef uint64_t start = min(self.bounds[symbol - 1], end)
        word[0] = &self.spellings[start]
        return end - start

    cdef uint32_t symbol(self, const uint8_t* wanted, int64_t wanted_length) noexcept nogil:
        cdef int64_t low = 1, high = self.bounds.shape[0], middle, length, side
        cdef const uint8_t* word
        while low < high:
            middle = (low + high) >> 1
            length = self.spelling(middle, &word)
            side = memcmp(word, wanted, min(length, wanted_length)) or length - wanted_length
            if side == 0:
                return middle
            low, high = (middle + 1, high) if side < 0 else (low, middle)
        return 0
