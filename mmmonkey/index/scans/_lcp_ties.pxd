# Turns a block of the LCP array into ties, which _ngram_sizes.pyx defines. The loops over every row
# work on bytes and have no branches, so compilers vectorize them.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from ...suffixes._part cimport ENDED
from ...support._machine cimport load64
from ._lcp_groups cimport BLOCK, Tie


cdef struct BitPlaces:  # for each byte, which of its bits are set
    uint16_t places[256][8]
    uint8_t counts[256]


cdef inline void list_bit_places(BitPlaces* table) noexcept nogil:
    cdef int byte, bit
    for byte in range(256):
        table.counts[byte] = 0
        for bit in range(8):
            table.places[byte][table.counts[byte]] = bit
            table.counts[byte] += byte >> bit & 1


cdef inline int64_t flagged(
    const BitPlaces* table, uint8_t* flags, int64_t size, uint16_t* places
) noexcept nogil:
    """List the indices of the set flags, eight at a time. Both arrays need eight spare cells."""
    cdef uint64_t eight[2]
    cdef uint64_t offsets = 0, byte
    cdef int64_t at, count = 0
    memset(flags + size, 0, 8)
    for at in range(0, size, 8):
        byte = load64(flags + at) * 0x0102040810204080ULL >> 56  # a bit from each flag
        eight[0] = load64(&table.places[byte][0]) + offsets
        eight[1] = load64(&table.places[byte][4]) + offsets
        memcpy(places + count, eight, sizeof(eight))
        count += table.counts[byte]
        offsets += 0x0008000800080008ULL
    return count


cdef inline void fill_levels(
    const uint8_t* lcp, int64_t size, uint8_t lowest, uint8_t highest, uint8_t* levels
) noexcept nogil:
    """Convert LCP bytes to levels, clamped to `lowest` and `highest` and counted from `lowest`."""
    cdef uint8_t level
    cdef int64_t i
    for i in range(size):
        level = lcp[i] + lcp[i] + (lcp[i] < ENDED)
        level = min(level, highest)
        levels[i] = max(level, lowest) - lowest


cdef inline void take_out_pairs(
    const BitPlaces* table, uint8_t* levels, int64_t size, int64_t* pairs
) noexcept nogil:
    """Tally each tie that is above both its neighbours, and lower it to the higher of them.

    Such a tie is a group of two rows, as two fifths of all groups are. `levels[-1]` is the tie
    before the block.
    """
    cdef uint8_t around[BLOCK]
    cdef uint8_t flags[BLOCK + 8]
    cdef uint16_t places[BLOCK + 8]
    cdef int64_t i, at
    for i in range(size - 1):
        around[i] = max(levels[i - 1], levels[i + 1])
        flags[i] = levels[i] > around[i]
    for i in range(flagged(table, flags, size - 1, places)):
        at = places[i]
        pairs[levels[at]] += 1
        pairs[around[at]] -= 1
    for i in range(size - 1):
        levels[i] = min(levels[i], around[i])


cdef inline int64_t changes(
    const BitPlaces* table, const uint8_t* levels, int64_t size, int64_t row, Tie* ties
) noexcept nogil:
    """List the ties from `row` on whose level differs from the previous, and return how many."""
    cdef uint8_t flags[BLOCK + 8]
    cdef uint16_t places[BLOCK + 8]
    cdef int64_t i, count
    for i in range(size):
        flags[i] = levels[i] != levels[i - 1]
    count = flagged(table, flags, size, places)
    for i in range(count):
        ties[i] = Tie(levels[places[i]], row + places[i])
    return count
