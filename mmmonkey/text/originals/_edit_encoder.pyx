"""Encoding a frame's edits, from tokens that have been aligned with the original text."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

import numpy as np

from ...support._growable cimport with_room
from .._words cimport Vocabulary, peek_spelling
from ._edit_codes cimport (
    BARE, CAPITAL, CAPITALS, EDITED, FORMS, JOINED, NO_TEXT, NOWHERE, OWN, SAME, SHARING,
    WRITTEN_OUT, count_characters, first_bytes, next_boundary, upper,
)

from .usual_gaps import USUAL_GAPS

cdef uint64_t[WRITTEN_OUT] GAPS = [int.from_bytes(g, "little") << 8 | len(g) for g in USUAL_GAPS]


@cython.final
cdef class Editor:
    """An encoder of edits, for use by one thread. `text` must end in 8 spare bytes."""

    cdef Vocabulary words
    cdef const uint8_t[::1] text
    cdef uint8_t* literals
    cdef int64_t size, capacity

    def __cinit__(self, Vocabulary words not None, const uint8_t[::1] text not None):
        self.words, self.text = words, text

    def __dealloc__(self):
        free(self.literals)

    def frame(
        self,
        const uint32_t[::1] symbols not None,
        const int64_t[:, ::1] bounds not None,
        const uint8_t[::1] kinds not None,
        int64_t at,
        bint opens,
        int64_t step,
    ):
        """Return a frame's marks, codes and literals, and its characters in its last document.

        `at` is the offset where the previous position ends. `opens` says if a document starts
        there.
        """
        cdef int64_t count = symbols.shape[0], blocks = (count + step - 1) // step
        marks, codes = np.zeros((2, blocks), np.int32), np.empty(count, np.uint8)
        cdef int32_t[:, ::1] mark_cells = marks
        cdef uint8_t[::1] cells = codes
        cdef const uint8_t* text = &self.text[0]
        cdef int64_t i, block, first, stop, start, before, characters, total = 0
        self.size = 0
        with nogil:
            for block in range(blocks):
                first, stop, before = block * step, min((block + 1) * step, count), self.size
                start = at if opens else next_boundary(text, at, self.text.shape[0])
                for i in range(first, stop):
                    if kinds[i] == NOWHERE:
                        cells[i] = NO_TEXT
                    else:
                        cells[i] = FORMS * self.gap(text + at, bounds[i, 0] - at)
                        if kinds[i] < OWN:
                            cells[i] += kinds[i]
                        elif symbols[i]:
                            cells[i] += self.form(symbols[i], &bounds[i, 0], kinds[i])
                    at = bounds[i, 1]
                    if not symbols[i]:
                        first, start, total = i + 1, at, 0
                if first < stop and kinds[stop - 1] != NOWHERE:
                    characters = count_characters(
                        text, start, next_boundary(text, at, self.text.shape[0])
                    )
                    mark_cells[0, block], total = characters - (stop - first), total + characters
                mark_cells[1, block], opens = self.size - before, first == stop
        literals = self.literals[:self.size] if self.size else b""
        return marks.tobytes(), codes.tobytes(), literals, total

    cdef inline int gap(self, const uint8_t* text, int64_t size) except -1 nogil:
        cdef uint64_t packed
        cdef int number
        if size <= (text[0] == b" "):  # no gap, or one space: the first two of USUAL_GAPS
            return size
        if size < 8:
            packed = first_bytes(text, size) << 8 | size
            for number in range(2, WRITTEN_OUT):
                if GAPS[number] == packed:
                    return number
        self.write_text(text, size)
        return WRITTEN_OUT

    cdef inline int form(self, uint32_t symbol, const int64_t* bounds, int kind) except -1 nogil:
        cdef const uint8_t* text = &self.text[bounds[0]]
        cdef int64_t size = bounds[1] - bounds[0]
        cdef const uint8_t* word
        cdef int64_t length = peek_spelling(self.words, symbol, &word), head = 0, tail = 0
        cdef bint bare = length == size + 1 and word[0] == b" "
        cdef int form
        if kind != SHARING and length - bare == size:
            form = case_of(text, word + bare, size)
            if form != EDITED:
                return form + BARE * bare
        while head < min(size, length) and text[head] == word[head]:
            head += 1
        while head + tail < min(size, length) and text[size - 1 - tail] == word[length - 1 - tail]:
            tail += 1
        self.write_number(head)
        self.write_number(length - head - tail)
        self.write_text(text + head, size - head - tail)
        return JOINED if kind == SHARING else EDITED

    cdef int write_number(self, int64_t number) except -1 nogil:
        self.literals = <uint8_t*>with_room(self.literals, &self.capacity, self.size + 10, 1)
        while number >= 0x80:
            self.literals[self.size] = number & 0x7F | 0x80
            self.size, number = self.size + 1, number >> 7
        self.literals[self.size] = number
        self.size += 1
        return 0

    cdef int write_text(self, const uint8_t* text, int64_t size) except -1 nogil:
        self.write_number(size)
        self.literals = <uint8_t*>with_room(self.literals, &self.capacity, self.size + size, 1)
        memcpy(self.literals + self.size, text, size)
        self.size += size
        return 0


cdef inline int case_of(const uint8_t* text, const uint8_t* word, int64_t size) noexcept nogil:
    cdef int64_t i = 0, first
    while i < size and text[i] == word[i]:
        i += 1
    if i == size:
        return SAME
    first = word[0] == b" "
    if i == first and text[i] == upper(word[i]):
        if not memcmp(text + i + 1, word + i + 1, size - i - 1):
            return CAPITAL
    for i in range(size):
        if text[i] != upper(word[i]):
            return EDITED
    return CAPITALS
