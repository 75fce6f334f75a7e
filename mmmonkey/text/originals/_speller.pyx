"""Rebuilding the original text of a range of tokens from their edits, and excerpting hits.

A frame has a *mark* for every `step` positions, which records the character count and the size of
the literals for that block, so that decoding can start at any block.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free

import numpy as np

from ...support._growable cimport with_room
from ...support._pages cimport confirm
from .._words cimport Vocabulary, prefetch_spellings, spelling
from ._edit_decoder cimport SHORT, Literals, Text, append, append_literal, append_token
from ._edit_codes cimport (
    FORMS, JOINED, NO_TEXT, WRITTEN_OUT, character_size, continues, count_characters, next_boundary,
)

from .usual_gaps import USUAL_GAPS

WITHOUT_TEXT = NO_TEXT

cdef enum:
    MARGIN = 8  # tokens beyond a hit's context, which may hold the rest of a character
    TOGETHER = 1 << 14  # the most tokens to span when decoding several hits at once

cdef uint8_t[32][1 + SHORT] GAPS = [[len(g), *g.ljust(SHORT)] for g in (*USUAL_GAPS, b"", b"")]


cdef struct Place:
    int64_t start, end  # offsets in the decoded text
    uint8_t code


cdef struct WantedHit:  # token positions: the hit's bounds, and its document's start and final 0
    int64_t start, end, first, last


@cython.final
cdef class Speller:
    """A decoder of the original text, for use by one thread.

    `frame(n)` returns frame n's bytes, and how many characters of its first document precede it.
    """

    cdef Vocabulary words
    cdef const uint8_t* words_end
    cdef object tokens, frame
    cdef int64_t positions, frame_size, step
    cdef bint marks_words, spaces_tokens
    # The current frame.
    cdef bytes data
    cdef int64_t number, characters_before, blocks
    cdef const int32_t* marks
    cdef const uint8_t* codes
    cdef Literals literals
    # The current decoded range, which has a line feed after each document.
    cdef Text text
    cdef Place* places
    cdef int64_t origin, stop, places_capacity
    # The document at position `counted_in` has `counted` characters before offset `counted_to`.
    cdef int64_t counted, counted_to, counted_in

    def __cinit__(
        self,
        Vocabulary words not None,
        tokens,
        frame,
        int64_t positions,
        int64_t frame_size,
        int64_t step,
        bint marks_words,
    ):
        self.words, self.tokens, self.frame, self.number = words, tokens, frame, -1
        self.positions, self.frame_size, self.step = positions, frame_size, step
        self.marks_words = marks_words
        self.words_end = &words.spellings[words.spellings.shape[0]]

    def __dealloc__(self):
        free(self.text.data)
        free(self.places)

    def texts(self, int64_t start, int64_t stop):
        """Return a range's text as one piece per document, with None where none is stored."""
        cdef int64_t position
        self.spell(start, stop)
        cdef const uint32_t[::1] symbols = self.symbols(start, stop)
        cdef int64_t begin = self.end_before(start)
        cdef Place* place
        pieces = []
        for position in range(start, stop):
            if not symbols[position - start] or position == stop - 1:
                place = self.place(position)
                end = place.end if symbols[position - start] else place.start
                pieces.append(None if place.code == NO_TEXT else self.text.data[begin:end])
                begin = place.end
        return pieces

    def stretch(self, int64_t start, int64_t stop, bint spaces_tokens):
        """Return a range's text, each token's bounds in it, and which tokens lack original text.

        If `spaces_tokens` is set, each of those tokens gets a space before it.
        """
        cdef int64_t[:, ::1] rows = np.empty((stop - start, 2), np.int64)
        cdef uint8_t[::1] lacks = np.empty(stop - start, np.uint8)
        self.spaces_tokens = spaces_tokens
        self.spell(start, stop)
        cdef int64_t i, begin = self.end_before(start)
        cdef const Place* places = self.place(start)
        with nogil:
            for i in range(stop - start):
                rows[i, 0], rows[i, 1] = places[i].start - begin, places[i].end - begin
                lacks[i] = places[i].code == NO_TEXT
        return self.text.data[begin:self.text.size], np.asarray(rows), np.asarray(lacks).view(bool)

    def excerpts(self, const int64_t[:, ::1] rows not None, int64_t width):
        """Return (left, match, right, start, end) for each row, or None if it has no stored text.

        The rows are `WantedHit`s in ascending order. The offsets are in characters of the document.
        """
        cdef const WantedHit* hits = <const WantedHit*>&rows[0, 0]
        cdef int64_t i, ahead, start, stop, count = rows.shape[0]
        found = []
        for i in range(count):
            start, stop = reach_back(&hits[i], width), reach_on(&hits[i], width)
            if start < self.origin or stop > self.stop:
                for ahead in range(i + 1, count):
                    if reach_back(&hits[ahead], width) > min(stop + self.step, start + TOGETHER):
                        break
                    stop = max(stop, reach_on(&hits[ahead], width))
                self.spell(start, stop)
            found.append(self.excerpt(&hits[i], width))
        return found

    def marks_are_right(self, const int64_t[::1] documents not None):
        """Verify the marks by decoding the whole file. `documents` has the documents' starts."""
        cdef int64_t block, origin, end, first, at, document = 0
        for block in range((self.positions + self.step - 1) // self.step):
            PyErr_CheckSignals()
            origin = block * self.step
            end = min(origin + self.step, self.positions)
            self.spell(origin, end)
            if self.literals.at != self.literals_from((end - 1) % self.frame_size // self.step + 1):
                return False
            while document + 2 < documents.shape[0] and documents[document + 1] <= end:
                document += 1
            first = documents[document]
            if first < end < documents[document + 1] - MARGIN:
                self.spell(origin, end + MARGIN)
                at = next_boundary(self.text.data, self.end_before(end), self.text.size)
                if self.place(end).code != NO_TEXT:
                    if self.characters_up_to(at, first) != self.characters_at(end, first):
                        return False
        return True

    cdef excerpt(self, const WantedHit* hit, int64_t width):
        cdef Place* place = self.place(hit.start)
        if place.code == NO_TEXT:
            return None
        cdef int64_t start = self.start_of(hit.start, hit.first), end = start, left, right
        if hit.end > hit.start:
            end = max(self.end_of(hit.end - 1), start)
            if self.marks_words and end - start > 1 and self.text.data[start] == b" ":
                start += 1
        left, right = start, end
        if width:
            left = min(self.start_of(max(hit.start - width, hit.first), hit.first), start)
            right = max(self.end_of(min(hit.end + width, hit.last) - 1), end)
        # At a document's edge, the context includes text that tokenizing dropped, except blanks.
        if hit.start - width < hit.first:
            left = skip_blanks(self.text.data, self.end_before(hit.first), left, 1)
        if hit.end + width > hit.last:
            right = skip_blanks(self.text.data - 1, self.place(hit.last).start, right, -1)
        cdef int64_t before = self.characters_up_to(start, hit.first)
        cdef str match = self.decoded(start, end)
        cdef int64_t after = before + len(match)
        return self.decoded(left, start), match, self.decoded(end, right), before, after

    cdef inline str decoded(self, int64_t start, int64_t end):
        cdef const char* text = <const char*>self.text.data + start
        return PyUnicode_DecodeUTF8(text, max(end - start, 0), "backslashreplace")

    cdef inline Place* place(self, int64_t position) noexcept:
        return &self.places[min(max(position, self.origin), self.stop - 1) - self.origin]

    cdef inline int64_t end_before(self, int64_t position) noexcept:
        return self.place(position - 1).end if position > self.origin else 0

    cdef int64_t start_of(self, int64_t position, int64_t first) noexcept:
        """Return a token's start offset, clamped to its document, which starts at `first`."""
        cdef Place* place = self.place(position)
        cdef int64_t start = place.start - (place.code % FORMS == JOINED)
        return self.character_at(max(start, self.end_before(first)))

    cdef int64_t end_of(self, int64_t position) noexcept:
        cdef int64_t end = self.place(position).end, start = self.character_at(end)
        if start == end:
            return end
        return start + character_size(self.text.data, start, self.text.size)

    cdef int64_t character_at(self, int64_t at) noexcept:
        """Return the start of the character that contains the byte at `at`."""
        cdef int64_t start = at
        cdef const uint8_t* text = self.text.data
        while max(at - 3, 0) < start < self.text.size and continues(text[start]):
            start -= 1
        if start < at and start + character_size(text, start, self.text.size) > at:
            return start
        return at

    cdef int64_t characters_up_to(self, int64_t at, int64_t first) except? -1:
        """Count the characters before offset `at` in the document at position `first`."""
        if self.counted_in != first or at < self.counted_to:
            self.counted_in, self.counted, self.counted_to = first, 0, self.end_before(first)
            if first < self.origin:
                self.counted = self.characters_at(self.origin, first)
                self.counted_to = next_boundary(self.text.data, 0, self.text.size)
        self.counted += count_characters(self.text.data, self.counted_to, at)
        self.counted_to = at
        return self.counted

    cdef int64_t characters_at(self, int64_t mark, int64_t first) except? -1:
        self.load(mark // self.frame_size)
        cdef int64_t block, base = self.number * self.frame_size
        cdef int64_t count = mark - max(first, base)
        for block in range(max(first - base, 0) // self.step, (mark - base) // self.step):
            count += self.marks[block]
        return count + (self.characters_before if first < base else 0)

    cdef symbols(self, int64_t start, int64_t stop):
        return self.tokens[start:stop].astype(np.uint32)

    cdef int spell(self, int64_t start, int64_t stop) except -1:
        """Decode the text up to `stop`, beginning at the last mark at or before `start`."""
        cdef int64_t base, until, position
        if not 0 <= start < stop <= self.positions:
            raise ValueError("a document lies outside the tokens")
        position = start = start - start % self.step
        self.origin, self.stop, self.text.size, self.counted_in = start, start, 0, -1
        cdef const uint32_t[::1] symbols = self.symbols(start, stop)
        if symbols.shape[0] != stop - start:
            raise ValueError("there are too few tokens")
        self.places = <Place*>with_room(
            self.places, &self.places_capacity, stop - start, sizeof(Place)
        )
        while position < stop:
            self.load(position // self.frame_size)
            base = self.number * self.frame_size
            until = min(base + self.frame_size, stop)
            self.literals.at = self.literals_from((position - base) // self.step)
            with nogil:
                while position < until:
                    prefetch_spellings(self.words, &symbols[position - start], stop - position)
                    self.spell_one(
                        symbols[position - start],
                        self.codes[position - base],
                        &self.places[position - start],
                    )
                    position += 1
        confirm(&self.words.watch)
        self.stop = stop
        return 0

    cdef const uint8_t* literals_from(self, int64_t block) noexcept:
        """Return a pointer to the literals of a block of the current frame."""
        cdef int64_t i, size = min(self.frame_size, self.positions - self.number * self.frame_size)
        for i in range(block):
            size += <uint32_t>self.marks[self.blocks + i]
        return self.codes + min(size, self.literals.end - self.codes)

    cdef int load(self, int64_t number) except -1:
        if number == self.number:
            return 0
        cdef int64_t count = min(self.frame_size, self.positions - number * self.frame_size)
        self.number, self.blocks = -1, (count + self.step - 1) // self.step
        self.data, self.characters_before = self.frame(number)
        if len(self.data) < 8 * self.blocks + count:
            raise ValueError("a frame is too short")
        self.codes = self.data
        self.marks, self.literals.end = <const int32_t*>self.codes, self.codes + len(self.data)
        self.number, self.codes = number, self.codes + 8 * self.blocks
        return 0

    cdef inline int spell_one(self, uint32_t symbol, uint8_t code, Place* place) except -1 nogil:
        cdef const uint8_t* word = <const uint8_t*>"\n"
        cdef int64_t length = spelling(self.words, symbol, &word) if symbol else 1
        cdef int gap = code // FORMS, form = code % FORMS if symbol else 0
        if code == NO_TEXT and symbol:
            gap = self.spaces_tokens  # gap 0 is empty, and gap 1 is one space
        if gap == WRITTEN_OUT:
            append_literal(&self.text, &self.literals)
        else:
            append(&self.text, &GAPS[gap][1], GAPS[gap][0], &GAPS[gap][1] + SHORT)
        place.start, place.code = self.text.size, code
        cdef const uint8_t* limit = self.words_end if symbol else word
        append_token(&self.text, &self.literals, form, word, length, limit)
        place.end = self.text.size
        return 0


cdef inline int64_t reach_back(const WantedHit* hit, int64_t width) noexcept:
    return max(hit.start - width - MARGIN, hit.first)


cdef inline int64_t reach_on(const WantedHit* hit, int64_t width) noexcept:
    return min(hit.end + width + MARGIN, hit.last + 1)


cdef inline int64_t skip_blanks(const uint8_t* text, int64_t at, int64_t limit, int way) noexcept:
    while (limit - at) * way > 0 and text[at] <= b" ":
        at += way
    return at
