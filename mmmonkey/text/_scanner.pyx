"""Splitting UTF-8 into words, graphemes or glyphs, using a table of character classes."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ..support._machine cimport lowest_bit
from ._utf8 cimport read_character


cpdef enum Kind:  # character classes; formats/README.md specifies their numbers
    OTHER, SPACE, LETTER, MARK, APOSTROPHE, BLANK, CONTROL, CR, LF
    EXTEND, NON_JOINER, LINKER, JOINER, SPACING_MARK, PREPEND, REGIONAL
    L, V, T, LV, LVT, PICTURE, OLD_CONSONANT, UNSPACED, CONSONANT, LINKING_LETTER, VOWEL


cdef enum Flag:  # the offsets of three 16-bit masks, each with a bit for each of 16 bytes
    IN_WORD = 0
    ALONE = 16
    HARD = 32  # the byte needs the general rules, not the fast path


@cython.final
cdef class Scanner:
    """A scanner of words; or, with `letters`, of the longest matching glyph or else one letter."""

    def __cinit__(
        self,
        classes,
        grapheme_classes,
        glyphs,
        glyph_bounds,
        *,
        bint letters,
        bint only_words,
        bint cuts_at_apostrophes,
    ):
        self.cuts_at_apostrophes = cuts_at_apostrophes
        self.classes, self.grapheme_classes = classes, grapheme_classes
        self.letters, self.only_words = letters, only_words
        self.glyphs, self.glyph_bounds = glyphs, glyph_bounds
        cdef uint64_t one = 1
        for byte in range(256):
            kind = self.classes[byte] if byte < 0x80 else None
            plain = {SPACE: 0, LETTER: one << IN_WORD, OTHER: 0 if only_words else one << ALONE}
            self.flags[byte] = plain.get(kind, one << HARD)

    cdef int next_many(
        self, const uint8_t* text, int64_t* at, int64_t end, Token* tokens
    ) noexcept nogil:
        """Scan up to `WINDOW` tokens as `next` does, and return how many were found."""
        cdef int64_t stop = at[0] + WINDOW
        cdef int count = 0
        if stop <= end and not self.letters and text[at[0]] < 0x80:
            count = self.next_plain(text, at, tokens)
            if count and stop - at[0] < WINDOW // 2:
                return count
        while count < WINDOW and at[0] < stop and self.next(text, at, end, tokens + count):
            count += 1
        return count

    cdef int next_plain(self, const uint8_t* text, int64_t* at, Token* tokens) noexcept nogil:
        """Scan the tokens that end before a window's first `HARD` byte, using bit masks."""
        cdef const uint8_t* window = text + at[0]
        cdef uint64_t some, inside = 0, alone = 0, hard = 0, firsts, lasts
        cdef int i, quarter, first, count = 0
        for quarter in range(0, WINDOW, 16):
            some = 0
            for i in range(16):
                some |= self.flags[window[quarter + i]] << i
            inside |= (some >> IN_WORD & 0xFFFFULL) << quarter
            alone |= (some >> ALONE & 0xFFFFULL) << quarter
            hard |= (some >> HARD & 0xFFFFULL) << quarter
        firsts, lasts = inside & ~(inside << 1) | alone, inside & ~(inside >> 1) | alone
        lasts &= ((hard - 1) & ~hard) >> 1  # a token's end is certain only before a plain byte
        while lasts:
            first = lowest_bit(firsts)
            tokens[count] = Token(at[0] + first, window + first, lowest_bit(lasts) + 1 - first)
            firsts, lasts, count = firsts & (firsts - 1), lasts & (lasts - 1), count + 1
        if count:
            at[0] = tokens[count - 1].start + tokens[count - 1].length
        return count

    cdef bint next(
        self, const uint8_t* text, int64_t* at, int64_t end, Token* token
    ) noexcept nogil:
        """Scan one token, and move `at` past it. Return False if there is none before `end`."""
        cdef const uint8_t* classes = &self.classes[0]
        cdef int64_t start, ahead
        cdef uint8_t first = SPACE
        while first == SPACE:
            token.start = start = at[0]
            if start >= end:
                return False
            first = classes[read_character(text, at, end)]
            if first == APOSTROPHE and self.is_last_s(text, start, end):
                first = LETTER
            elif self.only_words and (first == OTHER or first == APOSTROPHE or first == EXTEND):
                at[0], first = self.end_of_sign(text, start, at[0], end), SPACE
        if first == BLANK:
            ahead = at[0]
            while ahead < end and classes[read_character(text, &ahead, end)] == BLANK:
                at[0] = ahead
            token.spelling, token.length = <const uint8_t*>" \0\0\0\0\0\0\0", 1  # for `load64`
            return True
        if self.letters:
            at[0] = self.end_of_glyph(text, start, end)
        elif first == UNSPACED:
            at[0] = end_of_letter(text, start, end, &self.grapheme_classes[0])
        elif first == LETTER or first == MARK:
            at[0] = self.end_of_word(text, at[0], end)
        else:
            at[0] = self.end_of_sign(text, start, at[0], end)
        token.spelling, token.length = text + start, at[0] - start
        return True

    cdef inline int64_t end_of_word(
        self, const uint8_t* text, int64_t at, int64_t end
    ) noexcept nogil:
        """Return the end of a word. `at` is just past its first character."""
        cdef const uint8_t* classes = &self.classes[0]
        cdef int64_t after, ahead = at
        cdef uint32_t point, following
        cdef uint8_t kind
        while ahead < end:
            point = read_character(text, &ahead, end)
            kind = classes[point]
            if kind == APOSTROPHE and ahead < end:
                after = ahead
                following = read_character(text, &ahead, end)
                if classes[following] != LETTER or self.is_last_s(text, at, end):
                    break
                if self.grapheme_classes[following] == VOWEL and is_apostrophe(point):
                    return after
            elif not (kind == LETTER or kind == MARK or kind == EXTEND):
                break
            at = ahead
        return at

    cdef bint is_last_s(self, const uint8_t* text, int64_t at, int64_t end) noexcept nogil:
        """Return whether `'s` stands at `at` and ends a word."""
        if not (self.cuts_at_apostrophes and is_apostrophe(read_character(text, &at, end))):
            return False
        if at == end or text[at] | 0x20 != b"s":
            return False
        at += 1
        cdef uint8_t kind = self.classes[read_character(text, &at, end)] if at < end else SPACE
        if kind == APOSTROPHE:
            return at == end or self.classes[read_character(text, &at, end)] != LETTER
        return not (kind == LETTER or kind == MARK or kind == EXTEND)

    cdef inline int64_t end_of_sign(
        self, const uint8_t* text, int64_t start, int64_t at, int64_t end
    ) noexcept nogil:
        """Return the end of a non-word token and its marks. `at` is past its first character."""
        if at == end or text[at] < 0x80:
            return at
        if self.cuts_at_apostrophes:
            at = end_of_letter(text, start, end, &self.grapheme_classes[0])
        cdef int64_t ahead = at
        while ahead < end and self.classes[read_character(text, &ahead, end)] == MARK:
            at = ahead
        return at

    cdef int64_t end_of_glyph(self, const uint8_t* text, int64_t at, int64_t end) noexcept nogil:
        """Return the end of the longest glyph at `at`, or else of one letter.

        The glyphs are sorted, and those from `low` to `high` start with the bytes read so far.
        """
        cdef int64_t low = 0, high = self.glyph_bounds.shape[0] - 1, depth = 0
        cdef int64_t letter = end_of_letter(text, at, end, &self.classes[0]), best = letter
        while low < high and at + depth < end:
            if at + depth == letter:
                letter = end_of_letter(text, letter, end, &self.classes[0])
            high = self.first_glyph(low, high, depth, text[at + depth] + 1)
            low = self.first_glyph(low, high, depth, text[at + depth])
            depth += 1
            if low < high and at + depth == letter:
                if self.glyph_bounds[low + 1] - self.glyph_bounds[low] == <uint64_t>depth:
                    best = letter
        return best

    cdef int64_t first_glyph(
        self, int64_t low, int64_t high, int64_t depth, int byte
    ) noexcept nogil:
        """Binary-search for the first glyph whose byte at `depth` is at least `byte`."""
        cdef int64_t middle
        cdef uint64_t place
        while low < high:
            middle = (low + high) >> 1
            place = self.glyph_bounds[middle] + depth
            if place >= self.glyph_bounds[middle + 1] or self.glyphs[place] < byte:
                low = middle + 1
            else:
                high = middle
        return low


cdef inline bint is_apostrophe(uint32_t point) noexcept nogil:
    """Test for a real apostrophe. If punctuation is dropped, their class includes `_` too."""
    return point == b"'" or point == 0x2019


cdef inline int64_t end_of_letter(
    const uint8_t* text, int64_t at, int64_t end, const uint8_t* classes
) noexcept nogil:
    """Return the end of an extended grapheme cluster (UAX #29). Class `OTHER` stands alone."""
    cdef uint8_t before = classes[read_character(text, &at, end)], kind, base = before
    cdef int64_t ahead = at
    cdef bint joins, linked = before == LINKER or before == LINKING_LETTER, paired = False
    while ahead < end:
        kind = classes[read_character(text, &ahead, end)]
        if SPACE <= before <= LF or SPACE <= kind <= LF:
            joins = before == CR and kind == LF
        elif EXTEND <= kind <= SPACING_MARK or before == PREPEND:
            joins = True
        elif kind == CONSONANT:
            joins = linked
        elif L <= before <= LVT:
            joins = kind in (L, V, LV, LVT) if before == L else kind == T
            joins = joins or (kind == V and before in (V, LV))
        elif kind == OLD_CONSONANT:  # before Unicode 18, a linker needed a consonant before it
            joins = base == OLD_CONSONANT and linked
        elif kind == PICTURE:
            joins = base == PICTURE and before == JOINER
        else:
            joins = kind == before == REGIONAL and not paired
        if not joins:
            break
        # `base` is the last character followed only by marks that continue a conjunct or an emoji.
        if not EXTEND <= kind <= JOINER:
            base = kind
        elif before == JOINER if base == PICTURE else kind == NON_JOINER:
            base = OTHER
        if kind != EXTEND and kind != JOINER:
            linked = kind == LINKER or kind == LINKING_LETTER
        paired, before, at = kind == before == REGIONAL, kind, ahead
    return at
