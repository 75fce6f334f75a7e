# A row of a run is a little-endian integer of a few bytes. Its lowest byte is its LCP with the row
# above, and the rest is its position. LCPs of LONG or more go in a separate list, in row order.

from libc.stdint cimport int64_t, uint8_t, uint32_t

from ...support._machine cimport load64


cdef enum:
    LONG = 255
    LONGEST = 0x7FFFFFFF  # in that list, this value means "this long or longer"


cdef inline int64_t position_in(const uint8_t* row, int width) noexcept nogil:
    return load64(row) << (64 - 8 * width) >> (72 - 8 * width)


cdef inline uint32_t marked_lcp(int64_t lcp, bint equal) noexcept nogil:
    """Return a marked LCP: the LCP and then a low bit, set if the row above has the same text."""
    return min(lcp, <int64_t>LONGEST) << 1 | equal
