# A run's row is a little-endian number of a few bytes: its LCP with the row above in the lowest,
# and its position in the rest. An LCP of LONG or more is in a list of its own, in the rows' order.

from libc.stdint cimport int64_t, uint8_t, uint32_t

from ...support._machine cimport load64


cdef enum:
    LONG = 255
    LONGEST = 0x7FFFFFFF  # in that list, "at least"


cdef inline int64_t position_in(const uint8_t* row, int width) noexcept nogil:
    return load64(row) << (64 - 8 * width) >> (72 - 8 * width)


cdef inline uint32_t marked_lcp(int64_t lcp, bint equal) noexcept nogil:
    """Before it is packed, a row's LCP has a last bit for whether the row above has its text."""
    return min(lcp, <int64_t>LONGEST) << 1 | equal
