# The exact LCP of two suffixes of a file that is being built, found with the long-match cache.

from libc.stdint cimport int64_t

from .._long_match_cache cimport (
    MEANWHILE, SHORT_MATCH, Duplicate, LongMatchCache, Match, match_from,
)
from ._build_tokens cimport Tokens, extend_match, token


cdef inline Match whole_match(
    LongMatchCache duplicates, const Tokens* tokens, int64_t a, int64_t b, int64_t length
) noexcept nogil:
    """Return the full match of two suffixes that are known to share `length` tokens."""
    a, b = min(a, b), max(a, b)
    if length < SHORT_MATCH:
        length = extend_match(tokens, a, b, length, SHORT_MATCH)
    if length >= SHORT_MATCH:
        return long_match(duplicates, tokens, a, b, length)
    return match_of(tokens, a, b, length)


cdef inline Match long_match(
    LongMatchCache duplicates, const Tokens* tokens, int64_t a, int64_t b, int64_t known
) noexcept nogil:
    duplicates.fetch(b - a, a + known)
    cdef int64_t near = extend_match(tokens, a, b, known, known + MEANWHILE)
    if near < known + MEANWHILE:
        return match_of(tokens, a, b, near)
    cdef Duplicate ahead = duplicates.nearest(b - a, a + known)
    if ahead.start <= a + known:
        return match_from(ahead, a)
    cdef int64_t far = extend_match(tokens, a, b, near, ahead.start - a)
    cdef Duplicate found
    found.distance, found.start = b - a, a
    found.match = match_from(ahead, a) if a + far >= ahead.start else match_of(tokens, a, b, far)
    duplicates.compared += far - near
    duplicates.remember(found, known)
    return found.match


cdef inline Match match_of(
    const Tokens* tokens, int64_t a, int64_t b, int64_t length
) noexcept nogil:
    return Match(length, token(tokens, a + length), token(tokens, b + length))
