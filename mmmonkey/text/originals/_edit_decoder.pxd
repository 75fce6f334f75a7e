# Applying an edit to a token's spelling, to restore the text that `_edit_encoder.pyx` encoded.

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from ...support._growable cimport with_room
from ._edit_codes cimport BARE, CAPITAL, EDITED, JOINED, upper


cdef enum:
    SHORT = 16  # bytes; always copying this many for a short string saves a branch


cdef struct Text:
    uint8_t* data
    int64_t size, capacity


cdef struct Literals:  # the unread part of a frame's literals
    const uint8_t* at
    const uint8_t* end


cdef inline int append_token(
    Text* text,
    Literals* literals,
    int form,
    const uint8_t* word,
    int64_t length,
    const uint8_t* limit,
) except -1 nogil:
    """Append a token in the given form. It must be safe to read `word` up to `limit`."""
    if form == EDITED or form == JOINED:
        return append_edited(text, literals, word, length, limit)
    if form & BARE and length:
        word, length = word + 1, length - 1
    append(text, word, length, limit)
    if form & ~BARE:
        capitalize(text.data + text.size - length, length, form & ~BARE)
    return 0


cdef inline int append_edited(
    Text* text, Literals* literals, const uint8_t* word, int64_t length, const uint8_t* limit
) except -1 nogil:
    cdef int64_t head = min(take_number(literals), length)
    cdef int64_t tail = min(head + take_number(literals), length)
    append(text, word, head, limit)
    append_literal(text, literals)
    return append(text, word + tail, length - tail, limit)


cdef inline int append_literal(Text* text, Literals* literals) except -1 nogil:
    cdef int64_t size = take_number(literals)
    return append(text, take(literals, size), size, literals.end)


cdef inline int append(
    Text* text, const uint8_t* some, int64_t size, const uint8_t* limit
) except -1 nogil:
    """Append `size` bytes to the text. It must be safe to read `some` up to `limit`."""
    if text.size + size + SHORT >= text.capacity:
        text.data = <uint8_t*>with_room(text.data, &text.capacity, text.size + size + 2 * SHORT, 1)
    if size <= SHORT <= limit - some:
        memcpy(text.data + text.size, some, SHORT)
    else:
        memcpy(text.data + text.size, some, size)
    text.size += size
    return 0


cdef inline const uint8_t* take(Literals* literals, int64_t size) except NULL nogil:
    if size > literals.end - literals.at:
        with gil:
            raise ValueError("an edit runs past its frame")
    literals.at += size
    return literals.at - size


cdef inline int64_t take_number(Literals* literals) except -1 nogil:
    cdef int64_t byte = 0x80, number = 0, shift = 0
    while byte & 0x80 and shift < 56:
        byte = take(literals, 1)[0]
        number, shift = number | (byte & 0x7F) << shift, shift + 7
    return number


cdef inline void capitalize(uint8_t* word, int64_t size, int form) noexcept nogil:
    cdef int64_t i
    if size and form == CAPITAL:
        size = min(size, 1 + (word[0] == b" "))
    for i in range(size):
        word[i] = upper(word[i])
