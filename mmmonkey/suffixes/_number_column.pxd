# An array of row numbers or positions, stored as 32-bit or 64-bit integers.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from ..support._machine cimport load32, load64
from ..support._pages cimport Pages, Watch, touch, watch_of


cdef enum:
    MOST_BITS = 56  # in a position, so that one 64-bit load holds it at any bit offset


cdef struct Numbers:  # rows or positions, which need 64 bits only in a very large part
    const uint8_t* data
    int64_t count
    bint wide
    Watch pages


cdef inline Numbers numbers_of(array, Pages pages) except *:
    """Wrap an array. The caller must keep both `array` and `pages` alive."""
    if array.dtype not in ("u4", "u8"):
        raise ValueError("a column of rows has the wrong type")
    cdef const uint8_t[::1] data = array.view("u1")
    return Numbers(&data[0], len(array), array.itemsize == 8, watch_of(pages))


cdef inline const uint8_t* number_address(const Numbers* numbers, int64_t i) noexcept nogil:
    return numbers.data + (8 if numbers.wide else 4) * i


cdef inline int64_t number_at(const Numbers* numbers, int64_t i) noexcept nogil:
    """Return element `i`, masked so that it is not negative and a sum of a few cannot overflow."""
    if numbers.wide:
        touch(&numbers.pages, numbers.data + 8 * i)
        return load64(numbers.data + 8 * i) & ((<uint64_t>1 << MOST_BITS) - 1)
    touch(&numbers.pages, numbers.data + 4 * i)
    return load32(numbers.data + 4 * i)
