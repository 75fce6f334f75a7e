# The random number generator SplitMix64 (Steele, Lea and Flood, 2014). It is implemented here so
# that a seed gives the same numbers everywhere.

from libc.stdint cimport uint64_t

from ._machine cimport highest_bit


cdef inline uint64_t random_bits(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t value = (state[0] ^ (state[0] >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline uint64_t random_below(uint64_t* state, uint64_t limit) noexcept nogil:
    cdef uint64_t value = limit
    if limit <= 1:
        return 0
    while value >= limit:
        value = random_bits(state) >> (63 - highest_bit(limit - 1))
    return value


cdef inline double random_fraction(uint64_t* state) noexcept nogil:
    return (random_bits(state) >> 11) / 9007199254740992.0
