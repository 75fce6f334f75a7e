"""Extracting text from HTML that a parser has serialized, so each `<` starts a tag or comment."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcmp

import numpy as np


cpdef enum Role:  # of an element. The first four are also the gaps that it makes around itself
    INLINE, CELL, LINE, BLOCK, PREFORMATTED, UNSEEN


cdef uint8_t[256] IS_INK = [byte > 32 and byte not in b"<&" for byte in range(256)]


def html_text(bytes page not None, const uint64_t[::1] names, const uint8_t[::1] roles):
    """Extract the text. `names` are tags' first 8 bytes, sorted. Other tags are inline."""
    text = np.empty(len(page) + 2, np.uint8)
    cdef uint8_t[::1] new = text
    cdef const uint8_t* html = page
    cdef int64_t at = 0, size = 0, end = len(page), length, preformatted = 0
    cdef int gap = INLINE, role
    cdef uint8_t byte
    cdef bint closes
    with nogil:
        while at < end:
            byte, at = html[at], at + 1
            if byte == b"<" and has(html, at, end, b"!--", 3):
                at = after(html, at + 3, end, b"-->", 3)
            elif byte == b"<":
                closes = html[at] == b"/"
                length = name_length(html + at + closes)
                role = role_of(html + at + closes, length, &names[0], &roles[0], names.shape[0])
                if role == UNSEEN and not closes:
                    at = after_end_tag(html, at, end, length)
                elif role == PREFORMATTED:
                    gap, preformatted = BLOCK, preformatted + 1 - 2 * closes
                elif role == LINE and gap == LINE and has(html, at, end, b"br", 2):
                    gap = BLOCK
                elif role != UNSEEN:
                    gap = max(gap, role)
                at = after(html, at, end, b">", 1)
            elif byte <= b" " and not preformatted:
                gap = max(gap, <int>CELL)
            else:
                if gap and size:
                    new[size] = new[size + 1] = b" " if gap == CELL else b"\n"
                    size += 1 + (gap == BLOCK)
                if byte == b"&" and has(html, at, end, b"nbsp;", 5):
                    new[size], byte, size, at = 0xC2, 0xA0, size + 1, at + 5
                elif byte == b"&" and has(html, at, end, b"amp;", 4):
                    at += 4
                elif byte == b"&" and has(html, at + 1, end, b"t;", 2):
                    byte, at = b"<" if html[at] == b"l" else b">", at + 3
                new[size], size, gap = byte, size + 1, INLINE
                while is_plain(html + at):  # this avoids a branch for each word
                    new[size], size, at = html[at], size + 1, at + 1
    return text[:size].tobytes()


cdef inline bint is_plain(const uint8_t* html) noexcept nogil:
    """Return whether the next byte is visible text, or is one space before such text.

    Looking ahead is safe because the page, like every `bytes` object, ends in a NUL.
    """
    return IS_INK[html[html[0] == b" "]]


cdef inline bint has(
    const uint8_t* html, int64_t at, int64_t end, const char* text, int64_t length
) noexcept nogil:
    return at + length <= end and memcmp(html + at, text, length) == 0


cdef inline int64_t after(
    const uint8_t* html, int64_t at, int64_t end, const char* text, int64_t length
) noexcept nogil:
    """Return the offset just past the next occurrence of `text`, or `end` if there is none."""
    cdef const uint8_t* found
    while at < end:
        found = <const uint8_t*>memchr(html + at, text[0], end - at)
        at = found - html + 1 if found else end
        if found and has(html, at - 1, end, text, length):
            return at - 1 + length
    return end


cdef int64_t after_end_tag(
    const uint8_t* html, int64_t at, int64_t end, int64_t length
) noexcept nogil:
    """Skip to the end tag of the element whose name is at `at`. Its content need not be markup."""
    cdef const char* name = <const char*>html + at
    while at < end:
        at = after(html, at, end, b"</", 2)
        if has(html, at, end, name, length) and html[at + length] == b">":
            break
    return at


cdef inline int64_t name_length(const uint8_t* name) noexcept nogil:
    cdef int64_t length = 0
    while name[length] > b" " and name[length] != b">":
        length += 1
    return length


cdef inline int role_of(
    const uint8_t* name, int64_t length, const uint64_t* names, const uint8_t* roles, int64_t count
) noexcept nogil:
    cdef uint64_t key = 0
    cdef int64_t i, at = 0
    for i in range(min(length, 8)):
        key = key << 8 | name[i]
    while count > 1:
        at += (count >> 1) * (names[at + (count >> 1)] <= key)
        count -= count >> 1
    return roles[at] if names[at] == key else INLINE
