# What the writer and the reader of edits share. formats/README.md describes the codes.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy


cdef enum:  # how a token lies in the text
    AS_SPELLED, CAPITALIZED  # the first two forms, where they are seen at a glance
    OWN
    SHARING  # it starts inside the last character of the tokens before it
    NOWHERE  # its document has no text


cdef enum:  # a code is a form, plus a gap's number times FORMS
    SAME, CAPITAL, CAPITALS, EDITED
    BARE = 4  # with one of the first three: the space that the token starts with goes
    JOINED = 7  # edited, and sharing
    FORMS = 8
    WRITTEN_OUT = 30  # a gap that is not a usual one
    NO_TEXT = 31 * FORMS


cdef inline bint continues(uint8_t byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef inline uint8_t upper(uint8_t byte) noexcept nogil:
    return byte - 32 * (<uint8_t>(byte - 97) < 26)


cdef inline uint64_t first_bytes(const uint8_t* text, int64_t size) noexcept nogil:
    """From 1 to 8, of 8 that can be read."""
    cdef uint64_t packed
    memcpy(&packed, text, 8)
    return packed & (~<uint64_t>0 >> (64 - 8 * size))


cdef inline int character_size(const uint8_t* text, int64_t at, int64_t end) noexcept nogil:
    """In bytes; or 0 where no character of UTF-8 starts."""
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
    """A byte that is not UTF-8 is shown as the four characters \\xNN."""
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
    """A place between characters that can be found with no look behind `at`."""
    end = min(end, at + 3)
    while at < end and continues(text[at]):
        at += 1
    return at
