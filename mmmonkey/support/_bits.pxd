# Bit vectors, stored in 64-bit words with the least significant bit first.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ._machine cimport count_bits, lowest_bit


cdef inline bint has_bit(const uint64_t* bits, int64_t at) noexcept nogil:
    return bits[at >> 6] >> (at & 63) & 1


cdef inline int64_t bits_in(uint64_t word) noexcept nogil:
    return count_bits(<uint32_t>word) + count_bits(word >> 32)


cdef inline int64_t next_bit(
    const uint64_t* bits, int64_t at, int64_t stop, bint value
) noexcept nogil:
    """Return the first position from `at` on whose bit equals `value`, or else `stop`."""
    cdef uint64_t word, flip = <uint64_t>value - 1
    while at < stop:
        word = (bits[at >> 6] ^ flip) >> (at & 63)
        if word:
            return min(at + lowest_bit(word), stop)
        at = (at | 63) + 1
    return stop


cdef inline void clear_bits(uint64_t* bits, int64_t start, int64_t stop) noexcept nogil:
    cdef int64_t count
    while start < stop:
        count = min(stop - start, 64 - (start & 63))
        bits[start >> 6] &= ~(~<uint64_t>0 >> (64 - count) << (start & 63))
        start += count
