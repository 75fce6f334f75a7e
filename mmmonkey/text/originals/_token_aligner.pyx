"""Aligning tokens with the original text, to find each one's offsets.

Each token is searched for after the previous one: first by its bytes, and then by the folded keys
of `character_folds.py`. Text between two tokens is what tokenizing dropped. A token that cannot be
found gets an empty range, so no text is ever lost.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

import numpy as np

from ...support._pages cimport unlikely
from .._utf8 cimport read_character
from .._words cimport Vocabulary, peek_spelling, prefetch_spellings
from ._edit_codes cimport AS_SPELLED, NOWHERE, OWN, SHARING, continues, first_bytes, upper


cpdef enum Trait:
    BLANK = 1
    LETTER = 2
    MARKED = 4  # it is an accent, or has one
    ALONE = 8  # BERT treats it as a word by itself


cpdef enum:
    GROUP = 64  # the most tokens that are aligned together because they share characters
    SHARES = SHARING


cdef enum:
    GROUP_BYTES = 1024
    REACH = 256  # the most consecutive letters that a tokenizer may have dropped
    SMALL = 1 << 16  # bytes; a smaller vocabulary is padded, as its last tokens may be frequent
    WIDE = 16  # bytes that are compared at once
    FAILED = -1

cdef uint8_t[2 * WIDE] MASKS = [255] * WIDE + [0] * WIDE


cdef struct Fold:
    const uint32_t* keys
    int count, traits


@cython.final
cdef class Folds:
    """A thread-safe cache of each character's folded keys and traits, which `fold` computes."""

    cdef uint32_t[::1] entries, keys  # an entry packs its keys' offset, their count and the traits
    cdef uint32_t used
    cdef object fold

    def __cinit__(self, fold):
        self.entries, self.keys = np.zeros(0x110000, np.uint32), np.zeros(1 << 21, np.uint32)
        self.fold, self.used = fold, 1

    cdef inline Fold read(self, const uint8_t* text, int64_t* at, int64_t end) noexcept nogil:
        """Return the fold of the character at `at`, and move `at` past it."""
        cdef uint32_t point = read_character(text, at, end)
        if not self.entries[point]:
            with gil:
                self.learn(point)
        cdef uint32_t entry = self.entries[point]
        if point == b"\r" and at[0] < end and text[at[0]] == b"\n":
            entry = BLANK  # the line feed alone stands for the pair
        return Fold(&self.keys[entry >> 9], entry >> 4 & 31, entry & 15)

    cdef void learn(self, uint32_t point) noexcept:
        cdef uint32_t i
        keys, traits = self.fold(point)
        if not self.entries[point]:
            for i, key in enumerate(keys):
                self.keys[self.used + i] = ord(key)
            self.entries[point] = self.used << 9 | len(keys) << 4 | traits
            self.used += len(keys)


@cython.final
cdef class Placer:
    """An aligner that walks through documents in order.

    A document is `text[start:end]`, and an end of -1 means that it has no text. An unknown token
    has no spelling, and stands for a whole word if `unknown_words` is set. With `stand_apart`, a
    token of only combining marks is not taken for an accent of the preceding letter.
    """

    cdef Vocabulary words
    cdef Folds folds
    cdef const uint8_t[::1] data
    cdef const int64_t[:, ::1] documents
    cdef const uint8_t* text
    cdef bint unknown_words, stand_apart
    cdef int64_t document, at, end
    cdef Fold owed  # the last character's keys that no token has matched yet
    cdef bint after_unknown, after_token

    def __cinit__(
        self,
        Vocabulary words not None,
        Folds folds not None,
        const uint8_t[::1] text not None,
        const int64_t[:, ::1] documents not None,
        bint unknown_words,
        bint stand_apart,
    ):
        if words.spellings.shape[0] < SMALL:  # so that WIDE bytes of any token can be read
            words = Vocabulary(np.append(words.spellings, np.zeros(WIDE, "u1")), words.bounds)
        self.words, self.folds, self.unknown_words = words, folds, unknown_words
        self.data, self.documents, self.text = text, documents, &text[0]
        self.document, self.stand_apart = -1, stand_apart
        self.next_document()

    def place(
        self,
        const uint32_t[::1] symbols not None,
        int64_t[:, ::1] bounds not None,
        uint8_t[::1] kinds not None,
        int64_t done,
        int64_t wanted,
    ):
        """Fill the rows from `done` to `wanted`, or up to GROUP further. Return the new `done`.

        The last row may still grow. A document's final 0 spans from its end to the next's start.
        """
        with nogil:
            while done < wanted:
                if not (self.owed.traits or self.after_unknown):
                    done = self.place_usual(&symbols[0], &bounds[0, 0], &kinds[0], done, wanted)
                    if done == wanted:
                        break
                kinds[done] = OWN if self.end >= 0 else NOWHERE
                if not symbols[done]:
                    if self.after_token:
                        self.take_leftovers(&bounds[done - 1, 1], &kinds[done - 1], self.end)
                    bounds[done, 0] = max(self.end, self.at)
                    self.next_document()
                    bounds[done, 1] = self.at
                    done += 1
                elif self.end < 0:
                    bounds[done, 0] = bounds[done, 1] = self.at
                    done += 1
                else:
                    done += self.search(
                        &symbols[done], symbols.shape[0] - done, &bounds[done, 0], &kinds[done]
                    )
        return done

    cdef int64_t place_usual(
        self, const uint32_t* symbols, int64_t* bounds, uint8_t* kinds, int64_t done, int64_t wanted
    ) noexcept nogil:
        """Align tokens while they match exactly or with a first capital. This seldom branches."""
        cdef const uint8_t* text = self.text
        cdef const uint8_t* word
        cdef const uint8_t* last_word = &self.words.spellings[self.words.spellings.shape[0] - WIDE]
        cdef int64_t size, start, at = self.at, end = self.end, last = self.data.shape[0] - WIDE - 1
        cdef uint64_t differences
        cdef bint is_spaced = False  # testing for a space waits on the text, and only slows letters
        while done < wanted and symbols[done]:
            prefetch_spellings(self.words, symbols + done, wanted - done)
            size = peek_spelling(self.words, symbols[done], &word)
            if unlikely(not size or word > last_word or at > last):
                break
            start = at + ((text[at] == b" ") & (word[0] > b" ")) if is_spaced else at
            differences = differences_of(text + start, word, size)
            if unlikely(differences > 1):
                start, is_spaced = after_gap(text, at, min(end, last), word[0]), True
                differences = differences_of(text + start, word, size)
            if unlikely(differences > 1 or start + size > end or continues(text[start + size])):
                break
            if unlikely(size > WIDE) and memcmp(text + start + WIDE, word + WIDE, size - WIDE):
                break
            bounds[2 * done], bounds[2 * done + 1] = start, start + size
            kinds[done] = AS_SPELLED + differences
            at, done = start + size, done + 1
        self.at, self.after_token = at, self.after_token or at > self.at
        return done

    cdef void next_document(self) noexcept nogil:
        self.document += 1
        self.after_token = self.after_unknown = False
        self.owed = Fold(NULL, 0, 0)
        self.end = -1
        if self.document < self.documents.shape[0]:
            self.at, self.end = self.documents[self.document, 0], self.documents[self.document, 1]

    cdef inline bint has_at(self, int64_t at, const uint8_t* word, int64_t size) noexcept nogil:
        """Return whether the text has these bytes at `at`, allowing for ASCII capitals."""
        cdef int64_t i
        if at + size > self.end:
            return False
        for i in range(size):
            if self.text[at + i] != word[i] and self.text[at + i] != upper(word[i]):
                return False
        return True

    cdef int64_t search(
        self, const uint32_t* symbols, int64_t left, int64_t* bounds, uint8_t* kinds
    ) noexcept nogil:
        """Align a token, and any after it that start inside a character. Return how many."""
        cdef uint8_t[GROUP_BYTES] together
        cdef int64_t[GROUP] sizes
        cdef const uint8_t* word
        cdef const uint8_t* following = NULL
        cdef int64_t i, start, more = 0, count = 1
        cdef int64_t size = peek_spelling(self.words, symbols[0], &word)
        sizes[0] = size
        while count < min(left, GROUP) and symbols[count]:
            more = peek_spelling(self.words, symbols[count], &following)
            if not (size and more and continues(following[0])) or size + more > GROUP_BYTES:
                break
            if count == 1:
                word = <uint8_t*>memcpy(together, word, size)
            memcpy(&together[size], following, more)
            sizes[count], size, count, more = more, size + more, count + 1, 0

        # Do not search ahead for a space that a tokenizer inserted before an unknown token.
        if size == 1 and word[0] == b" " and following and not more and not self.is_at_blank():
            start = self.at
        elif size:
            start = self.find(word, size, following, more, kinds)
        else:
            start = self.take_unknown(kinds)
        if self.after_token:
            self.take_leftovers(bounds - 1, kinds - 1, start)
        self.after_token, self.after_unknown = True, not size
        cdef bint is_spelled = self.at - start == size and self.has_at(start, word, size)
        for i in range(count):
            bounds[2 * i] = start
            bounds[2 * i + 1] = start = start + sizes[i] if is_spelled else self.at
            if i:
                kinds[i] = OWN if is_spelled else SHARING
        return count

    cdef int64_t find(
        self, const uint8_t* word, int64_t size, const uint8_t* next, int64_t more, uint8_t* kind
    ) noexcept nogil:
        """Move past a word, and return its start. `next` is the following word, of `more` bytes."""
        cdef int64_t end, ahead, start = self.at, letters = 0
        cdef Fold skipped, owed = self.owed
        cdef bint is_keyless = self.is_keyless(word, size), after_mark = owed.traits & MARKED
        cdef bint after_sign = False  # the last character was a dropped sign, whose marks go too
        if owed.count:
            end = self.match(start, word, size, &owed)
            if end != FAILED:
                self.at, self.owed, kind[0] = end, owed, SHARING
                return start
        while letters <= REACH:
            owed = Fold(NULL, 0, 0)
            if self.has_at(start, word, size) and not after_sign:
                end = start + size
            else:
                end = FAILED if is_keyless else self.match(start, word, size, &owed)
            if end != FAILED and (not letters or self.comes_next(end, next, more, owed)):
                self.at, self.owed = end, owed
                return start
            if start >= self.end:
                break
            ahead = start
            skipped = self.folds.read(self.text, &ahead, self.end)
            if is_keyless and skipped.count:
                if skipped.traits & LETTER or (after_mark and not self.stand_apart):
                    break
                after_sign = self.stand_apart and not skipped.traits & BLANK
            if skipped.traits & MARKED and not skipped.count:
                after_mark = True
            if skipped.traits & LETTER and not self.after_unknown:
                letters += 1
            start = ahead
        if is_keyless and self.after_token:  # an accent that is written as part of its letter
            self.at, kind[0] = self.end_of_marks(self.at), SHARING
        return self.at

    cdef int64_t match(
        self, int64_t start, const uint8_t* word, int64_t size, Fold* owed
    ) noexcept nogil:
        """Return where a word ends in the text, or FAILED if it does not match.

        Its keys must match those that are `owed`, and then those of the text from `start` on.
        """
        cdef int64_t i, ahead, before, read = 0, at = start
        cdef uint32_t key
        cdef Fold found, wanted = Fold(NULL, 0, 0)
        cdef bint began = owed.count > 0
        while read < size:
            before = read
            wanted = self.folds.read(word, &read, size)
            if not wanted.count and self.has_at(at, word + before, read - before):
                at, began = at + read - before, True
            for i in range(wanted.count):
                key = wanted.keys[i]
                while not owed.count and at < self.end:
                    ahead = at
                    found = self.folds.read(self.text, &ahead, self.end)
                    if found.count and found.keys[0] == key:
                        owed[0] = found
                    elif key == b" " and found.count:
                        if size > 1 or not found.traits & BLANK:
                            break
                        owed[0] = Fold(wanted.keys, 1, 0)  # a space stands for any blank
                    elif not began or (found.count and not found.traits & wanted.traits & BLANK):
                        return FAILED
                    at = ahead
                if owed.count and owed.keys[0] == key:
                    owed.keys, owed.count, began = owed.keys + 1, owed.count - 1, True
                elif key != b" ":  # a tokenizer may add spaces that the text does not have
                    return FAILED
        if wanted.count and wanted.traits & MARKED:  # its accents may be written after it
            at, owed.traits = self.end_of_marks(at), MARKED
        owed.traits = owed.traits & <int>MARKED | (<int>LETTER if owed.count else 0)
        return at

    cdef bint comes_next(
        self, int64_t at, const uint8_t* word, int64_t size, Fold owed
    ) noexcept nogil:
        while at < self.end and self.text[at] <= b" " and not self.has_at(at, word, size):
            at += 1
        return self.match(at, word, size, &owed) != FAILED

    cdef bint is_at_blank(self) noexcept nogil:
        cdef int64_t at = self.at
        if self.owed.count or at >= self.end:
            return True
        return self.folds.read(self.text, &at, self.end).traits & BLANK

    cdef bint is_keyless(self, const uint8_t* word, int64_t size) noexcept nogil:
        cdef int64_t at = 0
        while at < size:
            if self.folds.read(word, &at, size).count:
                return False
        return True

    cdef int64_t take_unknown(self, uint8_t* kind) noexcept nogil:
        """Move past the shortest text that an unknown token can stand for, and return its start."""
        cdef int64_t start = self.at, ahead
        cdef Fold found = Fold(NULL, 0, BLANK)
        if self.owed.count and not self.unknown_words:  # a part of a character, as the ⁄ of ½
            self.owed.keys, self.owed.count = self.owed.keys + 1, self.owed.count - 1
            kind[0] = SHARING
            return start
        # Only a tokenizer of whole words is sure to drop the characters that have no keys.
        while self.at < self.end and (
            found.traits & BLANK or (self.unknown_words and not found.count)
        ):
            start = self.at
            found = self.folds.read(self.text, &self.at, self.end)
        ahead = self.at
        while self.unknown_words and not found.traits & (ALONE | BLANK):
            self.at = ahead
            if ahead >= self.end:
                break
            found = self.folds.read(self.text, &ahead, self.end)
        self.owed = Fold(NULL, 0, 0)
        if found.count > 1 and not self.unknown_words:  # its other parts may be known
            self.owed = Fold(found.keys + 1, found.count - 1, LETTER)
        return start

    cdef void take_leftovers(self, int64_t* end, uint8_t* kind, int64_t limit) noexcept nogil:
        """Extend a token over the accents after it, and an unknown token up to the next blank."""
        cdef int64_t before = end[0], ahead = before
        while self.after_unknown and ahead < limit:
            if self.folds.read(self.text, &ahead, limit).traits & BLANK:
                break
            end[0] = ahead
        if end[0] < limit:
            end[0] = min(self.end_of_marks(end[0]), limit)
        if end[0] > before:
            kind[0] = max(kind[0], OWN)

    cdef int64_t end_of_marks(self, int64_t at) noexcept nogil:
        cdef int64_t ahead = at
        cdef Fold found
        while ahead < self.end and self.text[ahead] >= 0xC0:
            found = self.folds.read(self.text, &ahead, self.end)
            if found.count:
                break
            if found.traits & MARKED:
                at = ahead
        return at


cdef inline uint64_t differences_of(
    const uint8_t* text, const uint8_t* word, int64_t size
) noexcept nogil:
    """Compare a word with the text, in the first WIDE bytes at most.

    Return 0 if they are equal, 1 if the text only capitalizes the first letter, and otherwise more.
    """
    cdef const uint8_t* mask = &MASKS[WIDE - min(size, WIDE)]
    cdef uint64_t first = (first_bytes(text, 8) ^ first_bytes(word, 8)) & first_bytes(mask, 8)
    cdef uint64_t rest = first_bytes(text + 8, 8) ^ first_bytes(word + 8, 8)
    rest = rest & first_bytes(mask + 8, 8) | first & ~<uint64_t>(word[0] ^ upper(word[0]))
    return 2 * (rest != 0) + (first != 0)


cdef inline int64_t after_gap(
    const uint8_t* text, int64_t at, int64_t end, uint8_t first
) noexcept nogil:
    """Skip the ASCII blanks and punctuation that must precede a word starting with `first`."""
    while first > b" " and at < end:
        if text[at] > b" " and (text[at] > 127 or is_alphanumeric(text[at])):
            break
        if text[at] > b" " and not is_alphanumeric(first):
            break
        at += 1
    return at


cdef inline bint is_alphanumeric(uint8_t byte) noexcept nogil:
    return b"0" <= byte <= b"9" or b"a" <= (byte | 0x20) <= b"z"
