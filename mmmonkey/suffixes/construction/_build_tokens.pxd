# The tokens of a file that is being built. They end with a 0 and padding, so no loop needs a bound.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ...support._machine cimport load32, load64, lowest_bit
from .._part cimport PADDING


cdef struct Tokens:
    const uint8_t* data
    int64_t length  # without the padding
    int shift  # log2 of a token's bytes
    uint32_t mask
    uint64_t low_bits  # of each token in a 64-bit word
    uint64_t high_bits


cdef inline Tokens tokens_of(array) except *:
    cdef const uint8_t[::1] data = array.view("u1")
    cdef int bits = 8 * array.itemsize
    cdef uint64_t mask = (<uint64_t>1 << bits) - 1, low_bits = ~<uint64_t>0 // mask
    cdef int64_t length = len(array) - PADDING
    return Tokens(&data[0], length, bits // 16, mask, low_bits, low_bits << (bits - 1))


cdef inline const uint8_t* address(const Tokens* tokens, int64_t position) noexcept nogil:
    return tokens.data + (position << tokens.shift)


cdef inline uint32_t token(const Tokens* tokens, int64_t position) noexcept nogil:
    return load32(address(tokens, position)) & tokens.mask


cdef inline int64_t extend_match(
    const Tokens* tokens, int64_t a, int64_t b, int64_t length, int64_t enough
) noexcept nogil:
    """Return the LCP of two suffixes, which is at least `length`. It may stop after `enough`."""
    cdef uint64_t word, stops
    while True:
        word = load64(address(tokens, a + length))
        stops = word ^ load64(address(tokens, b + length))
        stops |= (word - tokens.low_bits) & ~word & tokens.high_bits
        if stops:
            return length + (lowest_bit(stops) >> (3 + tokens.shift))
        length += 8 >> tokens.shift
        if length >= enough:
            return length
