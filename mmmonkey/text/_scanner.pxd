cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t


cdef struct Token:
    int64_t start  # in the text
    const uint8_t* spelling
    int64_t length


cdef enum:
    WINDOW = 64  # bytes scanned at once, and the most tokens that `next_many` returns


@cython.final
cdef class Scanner:
    cdef const uint8_t[::1] classes, grapheme_classes, glyphs
    cdef const uint64_t[::1] glyph_bounds
    cdef bint letters, only_words, cuts_at_apostrophes
    cdef uint64_t flags[256]  # for each byte value: the bit of its `Flag`, or 0 if it is skipped

    cdef bint next(self, const uint8_t* text, int64_t* at, int64_t end, Token* token) noexcept nogil
    cdef int next_many(
        self, const uint8_t* text, int64_t* at, int64_t end, Token* tokens
    ) noexcept nogil
    cdef int next_plain(self, const uint8_t* text, int64_t* at, Token* tokens) noexcept nogil
    cdef inline int64_t end_of_word(
        self, const uint8_t* text, int64_t at, int64_t end
    ) noexcept nogil
    cdef bint is_last_s(self, const uint8_t* text, int64_t at, int64_t end) noexcept nogil
    cdef inline int64_t end_of_sign(
        self, const uint8_t* text, int64_t start, int64_t at, int64_t end
    ) noexcept nogil
    cdef int64_t end_of_glyph(self, const uint8_t* text, int64_t at, int64_t end) noexcept nogil
    cdef int64_t first_glyph(
        self, int64_t low, int64_t high, int64_t depth, int byte
    ) noexcept nogil
