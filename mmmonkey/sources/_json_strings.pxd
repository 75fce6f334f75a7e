"""What reading and writing JSON's strings share."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t


cdef inline uint64_t escapable(uint64_t word) noexcept nogil:
    """Its lowest set bit is in the first byte that a string cannot hold as it is."""
    return bytes_under(word, 32) | bytes_of(word, b'"') | bytes_of(word, b"\\")


cdef inline uint64_t bytes_of(uint64_t word, uint8_t byte) noexcept nogil:
    return bytes_under(word ^ byte * 0x0101010101010101ULL, 1)


cdef inline uint64_t bytes_under(uint64_t word, uint8_t limit) noexcept nogil:
    """Only the lowest set bit is sure."""
    return (word - limit * 0x0101010101010101ULL) & ~word & 0x8080808080808080ULL


cdef inline uint8_t* write_unit(uint8_t* out, uint32_t unit) noexcept nogil:
    """One of UTF-16, as `json` writes it in ASCII."""
    cdef const char* short_escapes = b"........btn.fr..................."
    cdef const char* hexadecimal = b"0123456789abcdef"
    cdef int i
    if 32 <= unit < 0x7F and unit != b'"' and unit != b"\\":
        out[0] = unit
        return out + 1
    out[0] = b"\\"
    if 32 <= unit < 0x7F or (unit < 32 and short_escapes[unit] != b"."):
        out[1] = short_escapes[unit] if unit < 32 else unit
        return out + 2
    out[1] = b"u"
    for i in range(4):
        out[2 + i] = hexadecimal[unit >> (12 - 4 * i) & 15]
    return out + 6
