# Definitions shared by the encoder and the decoder of edits. formats/README.md describes the codes.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy


cdef enum:  # how a token is aligned with the text
    AS_SPELLED, CAPITALIZED  # equal to SAME and CAPITAL, for tokens that the fast path matched
    OWN
    SHARING  # it starts inside the last character of the preceding tokens
    NOWHERE  # its document has no text


cdef enum:  # a code is a form, plus a gap's number times FORMS
    SAME, CAPITAL, CAPITALS, EDITED
    BARE = 4  # a flag on the first three forms: drop the token's leading space
    JOINED = 7  # EDITED, for a token that is SHARING
    FORMS = 8
    WRITTEN_OUT = 30  # a gap that is not in USUAL_GAPS, and is stored as a literal
    NO_TEXT = 31 * FORMS


cdef inline bint continues(uint8_t byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef inline uint8_t upper(uint8_t byte) noexcept nogil:
    return byte - 32 * (<uint8_t>(byte - 97) < 26)


cdef inline uint64_t first_bytes(const uint8_t* text, int64_t size) noexcept nogil:
    """Load the first `size` bytes, from 1 to 8, as an integer. All 8 must be readable."""
    cdef uint64_t packed
    memcpy(&packed, text, 8)
    return packed & (~<uint64_t>0 >> (64 - 8 * size))


cdef inline int character_size(const uint8_t* text, int64_t at, int64_t end) noexcept nogil:
    """Return the size in bytes of the UTF-8 character at `at`, or 0 if it is invalid."""
    cdef uint8_t first = text[at]
    cdef int i, size = 2 + (first >= 0xE0) + (first >= 0xF0)
    if first < 0x80:
        return 1
    if not 0xC2 <= first <= 0xF4 or at + size > end:
        return 0
    for i in range(1, size):
        if not continues(text[at + i]):
            return 0
    cdef int least = 0xA0 if first == 0xE0 else 0x90 if first == 0xF0 else 0x80
    cdef int most = 0x9F if first == 0xED else 0x8F if first == 0xF4 else 0xBF
    return size if least <= text[at + 1] <= most else 0


cdef inline int64_t count_characters(const uint8_t* text, int64_t at, int64_t end) noexcept nogil:
    """Count the characters in a range. An invalid byte counts as four, as it is shown as \\xNN."""
    cdef int64_t i, count = 0
    cdef int size
    cdef uint8_t bits = 0
    for i in range(at, end):
        bits |= text[i]
    if bits < 0x80:
        return max(end - at, 0)
    while at < end:
        size = character_size(text, at, end)
        count += 1 if size else 4
        at += size or 1
    return count


cdef inline int64_t next_boundary(const uint8_t* text, int64_t at, int64_t end) noexcept nogil:
    """Skip up to three continuation bytes, to reach a character boundary without looking back."""
    end = min(end, at + 3)
    while at < end and continues(text[at]):
        at += 1
    return at
