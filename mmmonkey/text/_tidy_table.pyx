"""Normalizing UTF-8 with a table of each character's replacement, which `tidy_table.py` fills."""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memchr, memcpy

import numpy as np

from ._utf8 cimport read_character, write_character


cpdef enum Fate:  # flags above the new code point in a table's entry; 0 means not yet known
    KEPT = 1 << 24
    DROPPED = 1 << 25
    UNSETTLED = 1 << 26  # the result depends on its neighbours
    BLANK = 1 << 27  # it is stripped at the end of a line
    MARK = 1 << 28  # a combining mark, which NFC may reorder with another


cdef enum:
    CHARACTER = KEPT - 1
    STRIDE = 32  # bytes that are tested together


cdef struct TidyTable:
    const uint32_t* entries
    bint is_plain  # printable ASCII stays visible ASCII, and spaces and tabs are kept
    bint is_same  # and none of those characters changes


def tidy_spans(
    const uint8_t[::1] text not None,
    const int64_t[::1] starts not None,
    const int64_t[::1] ends not None,
    const uint32_t[::1] table not None,
    bint trims,
    bytes between not None,
):
    """Tidy the spans. Return the new text, and each span's start and size in it.

    A size is -1 if the table cannot handle that span. `trims` strips each one's trailing blanks.
    """
    cdef const uint8_t* gap = between
    cdef int64_t span, at = 0, spans = starts.shape[0], width = len(between)
    data = np.empty(np.subtract(ends, starts).sum() + width * spans + 1, np.uint8)
    rows = np.empty((2, spans), np.int64)
    cdef uint8_t[::1] new = data
    cdef int64_t[:, ::1] cells = rows
    cdef TidyTable own = table_of(&table[0])
    with nogil:
        for span in range(spans):
            cells[0, span] = at
            cells[1, span] = tidy(&text[0], starts[span], ends[span], &own, trims, &new[at])
            at += max(cells[1, span], 0)
            memcpy(&new[at], gap, width)
            at += width
    return data[: max(at - width, 0)], *rows


cdef TidyTable table_of(const uint32_t* entries) noexcept:
    cdef TidyTable table = TidyTable(entries, True, True)
    cdef uint32_t byte, entry
    for byte in range(0x7F):
        if byte >= b" " or byte == b"\t":
            entry = entries[byte] & ~BLANK if byte <= b" " else entries[byte]
            table.is_plain &= entry & ~0x7F == KEPT
            table.is_same &= entry == KEPT | byte
    return table


cdef inline int64_t plain_length(const uint8_t* text, int64_t size) noexcept nogil:
    """Return the length of a prefix that the fast path can copy.

    The prefix is printable ASCII, with no blank at its end or at the end of any of its lines.
    """
    cdef int64_t i, length = 0
    cdef uint8_t byte, is_odd
    while length + STRIDE < size:
        is_odd = 0
        for i in range(STRIDE):  # compilers vectorize this loop
            byte = text[length + i]
            is_odd |= (<uint8_t>(byte - 32) >= 95) & (<uint8_t>(byte - 9) >= 2)
            is_odd |= ((byte == b" ") | (byte == b"\t")) & (text[length + i + 1] == b"\n")
        if is_odd:
            break
        length += STRIDE
    while length and text[length - 1] <= b" ":
        length -= 1
    return length


cdef int64_t tidy(
    const uint8_t* text, int64_t at, int64_t end, const TidyTable* own, bint trims, uint8_t* new
) noexcept nogil:
    """Tidy one span into `new`. Return its new size, or -1 if the table cannot handle it.

    Trailing blanks are stripped by cutting a line back to `inked`, and the text to `last_inked`.
    """
    cdef int64_t size = 0, inked = 0, last_inked = 0, line = 0, after_mark = -1, ahead
    cdef int64_t i, length, next_try = at if own.is_plain else end
    cdef const uint32_t* table = own.entries
    cdef uint32_t entry
    while at < end:
        if at >= next_try and b" " < text[at] < 0x7F:
            length = plain_length(text + at, end - at)
            memcpy(new + size, text + at, length)
            for i in range(0 if own.is_same else length):
                new[size + i] = b"\n" if text[at + i] == b"\n" else <uint8_t>table[text[at + i]]
            at, size = at + length, size + length
            inked, next_try = size if length else inked, at + STRIDE
        entry = table[text[at]]
        if text[at] == b"\n":
            last_inked = inked if inked > line else last_inked
            new[inked] = b"\n"
            size = line = inked = inked + 1
            at += 1
        elif text[at] < 0x80 and entry & ~(BLANK | 0x7F) == KEPT:
            new[size] = <uint8_t>entry
            size += 1
            inked = inked if entry & BLANK else size
            at += 1
        else:
            ahead = at
            entry = table[read_character(text, &ahead, end)]
            at = ahead
            if entry & KEPT and not (entry & MARK and size == after_mark):
                size += write_character(new + size, entry & CHARACTER)
                inked = inked if entry & BLANK else size
                after_mark = size if entry & MARK else after_mark
            elif not (entry & DROPPED or (entry & BLANK and at < end and text[at] == b"\n")):
                return -1
    if trims:
        return inked if inked > line else last_inked
    return size


def line_bounds(bytes text not None, int64_t size):
    """Return the offsets that split a text into runs of whole lines.

    Each run but the last is longer than `size` bytes.
    """
    cdef const uint8_t* data = text
    cdef const uint8_t* feed
    cdef int64_t at = 0, end = len(text)
    bounds = [0]
    while at < end:
        at = min(at + size, end)
        feed = <const uint8_t*>memchr(data + at, b"\n", end - at)
        at = feed - data + 1 if feed else end
        bounds.append(at)
    return np.array(bounds, np.int64)
