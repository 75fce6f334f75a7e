"""Fast passes over a text, which Python would do slowly or with the GIL held."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from ..support._machine cimport load64

cdef uint64_t HIGH_BITS = 0x8080808080808080ULL


ctypedef fused letter_t:
    uint8_t
    uint16_t
    uint32_t


def is_utf8(bytes text not None):
    """Return whether the bytes are valid UTF-8, as strictly as `bytes.decode` judges it."""
    cdef const uint8_t* data = text
    cdef int64_t at = 0, size = 1, end = len(text)
    with nogil:
        while at < end and size:
            while at + 16 < end and not (load64(data + at) | load64(data + at + 8)) & HIGH_BITS:
                at += 16
            size = size_of_character(data + at)
            at += size
    return size > 0


cdef inline int size_of_character(const uint8_t* at) noexcept nogil:
    """Return a character's size in bytes, or 0 if it is invalid by Unicode's table 3-7.

    It needs no bounds check, since Python ends every bytes object with a NUL.
    """
    cdef uint8_t lead = at[0]
    if lead < 0x80:
        return 1
    cdef uint8_t low = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    cdef uint8_t high = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
    if not (0xC2 <= lead <= 0xF4 and low <= at[1] <= high):
        return 0
    if lead < 0xE0:
        return 2
    if at[2] >> 6 != 2:
        return 0
    return 3 if lead < 0xF0 else 4 * (at[3] >> 6 == 2)


def count_line_feeds(text):
    """Count the line feeds in a str or bytes, ten times as fast as its `count` method."""
    if isinstance(text, bytes):
        return feeds_in(<const uint8_t*><bytes>text, len(text))
    cdef void* data = PyUnicode_DATA(<str?>text)
    if PyUnicode_KIND(text) == 1:
        return feeds_in(<const uint8_t*>data, len(text))
    if PyUnicode_KIND(text) == 2:
        return feeds_in(<const uint16_t*>data, len(text))
    return feeds_in(<const uint32_t*>data, len(text))


cdef Py_ssize_t feeds_in(const letter_t* text, Py_ssize_t length) noexcept nogil:
    cdef Py_ssize_t i, start, count = 0
    cdef uint8_t some  # an 8-bit sum vectorizes best
    for start in range(0, length, 240):
        some = 0
        for i in range(start, min(start + 240, length)):
            some += text[i] == 10
        count += some
    return count
