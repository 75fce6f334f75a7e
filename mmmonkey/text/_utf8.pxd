from libc.stdint cimport int64_t, uint8_t, uint32_t


cdef inline uint32_t read_character(const uint8_t* text, int64_t* at, int64_t end) noexcept nogil:
    """Decode the code point at `at`, and move `at` past it."""
    cdef uint32_t value = text[at[0]]
    cdef int more
    at[0] += 1
    if value < 0x80:
        return value
    more = 1 + (value >= 0xE0) + (value >= 0xF0)
    value &= 0x3F >> more
    while more and at[0] < end:
        value = (value << 6) | (text[at[0]] & 0x3F)
        at[0] += 1
        more -= 1
    return min(value, <uint32_t>0x10FFFF)


cdef inline int write_character(uint8_t* text, uint32_t value) noexcept nogil:
    """Encode a code point as UTF-8, and return the number of bytes written."""
    cdef int i, more = (value >= 0x80) + (value >= 0x800) + (value >= 0x10000)
    for i in range(more, 0, -1):
        text[i] = 0x80 | (value & 0x3F)
        value >>= 6
    text[0] = <uint8_t>((0xFF80 >> more) | value) if more else value
    return more + 1
