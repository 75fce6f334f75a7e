from libc.stdint cimport int64_t, uint32_t, uint64_t

from ._build_tokens cimport Tokens, extend_match, token


cdef enum:
    SHORT_MATCH = 48  # most matches are shorter, and are found again faster than looked up


cdef struct Match:  # of two suffixes
    int64_t length
    uint32_t earlier_token  # what follows it in the one whose position is first
    uint32_t later_token


cdef struct Duplicate:  # the text at `start` recurs `distance` later
    int64_t distance
    int64_t start
    Match match


cdef class LongMatchCache:
    cdef Duplicate* table
    cdef uint64_t slots
    cdef object memory
    cdef int64_t widest_step
    cdef readonly int64_t compared

    cdef Match long_match(
        self, const Tokens* tokens, int64_t a, int64_t b, int64_t length
    ) noexcept nogil
    cdef Duplicate* slot(self, int64_t distance, int64_t point) noexcept nogil


cdef inline Match whole_match(
    LongMatchCache duplicates, const Tokens* tokens, int64_t a, int64_t b, int64_t length
) noexcept nogil:
    """Of two suffixes that are known to share `length` tokens."""
    a, b = min(a, b), max(a, b)
    if length < SHORT_MATCH:
        length = extend_match(tokens, a, b, length, SHORT_MATCH)
    if length >= SHORT_MATCH:
        return duplicates.long_match(tokens, a, b, length)
    return match_of(tokens, a, b, length)


cdef inline Match match_of(
    const Tokens* tokens, int64_t a, int64_t b, int64_t length
) noexcept nogil:
    return Match(length, token(tokens, a + length), token(tokens, b + length))
