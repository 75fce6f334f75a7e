"""Writing JSON's escapes."""

from libc.stdint cimport uint8_t, uint32_t


cdef inline uint8_t* write_unit(uint8_t* out, uint32_t unit) noexcept nogil:
    """Write one UTF-16 code unit as `json` does in ASCII, and return the new end."""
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
