"""The encoder of the sequences that `_gap_sequence.pxd` reads.

An item is either a gap of 2 or more, or a run of gaps of 1. Its class is its kind and its bit
length. An item is written as the code word for its class in the block's code, followed by its bits
without the leading 1.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

import numpy as np

from ...support._machine cimport highest_bit, store64
from .._gap_sequence cimport BLOCK_SHIFT, CODE_BITS, GROUP_SHIFT, WIDEST, WORD_BITS, lowest


cdef enum:
    BLOCK = 1 << BLOCK_SHIFT
    BLOCKS = 1 << GROUP_SHIFT
    CODES = 1 << CODE_BITS
    RUNS = BLOCK_SHIFT  # the number of classes of runs, which come first
    ALL = RUNS + WIDEST - 1
    GROUP_BYTES = BLOCKS * (BLOCK * (WIDEST + WORD_BITS) // 8 + 16)  # at most

RUN_CLASSES, CLASSES = RUNS, ALL


cdef struct Items:  # of a block
    int64_t size
    uint64_t numbers[BLOCK]
    uint8_t classes[BLOCK]


cdef struct Bits:  # the state of a bit writer
    uint8_t* at
    uint64_t held
    int64_t filled


cdef inline void put(Bits* bits, uint64_t word, int64_t size) noexcept nogil:
    cdef uint64_t held = bits.held | word << bits.filled
    cdef int64_t filled = bits.filled + size
    cdef uint8_t* at = bits.at
    store64(at, held)
    bits[0] = Bits(at + (filled >> 3), held >> (filled & ~7), filled & 7)


cdef void itemize(const int64_t* values, int64_t count, uint64_t mask, Items* items) noexcept nogil:
    """Split a block into items. This avoids branches, as whether a gap is 1 is nearly random."""
    cdef uint64_t gap, is_one, run = 0, number
    cdef int64_t i, size = 0
    for i in range(1, min(count, <int64_t>BLOCK)):
        gap = (values[i] - values[i - 1]) & mask
        is_one = gap == 1
        size += 1 - (is_one & (run > 0))
        number = gap + (run & -is_one)
        run = number & -is_one
        items.numbers[size - 1] = number
        items.classes[size - 1] = highest_bit(number | 1) + ((RUNS - 1) & (is_one - 1))
    items.size = size


def histograms(const int64_t[::1] values not None, int bits):
    """Count the items of each class in each block."""
    table = np.zeros(((values.shape[0] - 1) // BLOCK + 1, ALL), np.int32)
    cdef int[:, ::1] cells = table
    cdef int64_t block, i
    cdef Items items
    for block in range(cells.shape[0]):
        i = block * BLOCK
        itemize(&values[i], values.shape[0] - i, lowest(-1, bits), &items)
        for i in range(items.size):
            cells[block, items.classes[i]] += 1
    return table


def encode(
    const int64_t[::1] values not None,
    int bits,
    const uint32_t[:, ::1] lengths not None,
    const uint32_t[:, ::1] words not None,
):
    """Encode values. Return the data, and each group's two words, with offsets into that data.

    `lengths` and `words` have a row for each class, and a column for each of the 16 codes.
    """
    cdef int64_t count = (values.shape[0] - 1) // (BLOCKS * BLOCK) + 1, group, first, size = 0
    cdef uint8_t[::1] data = np.empty(count * (GROUP_BYTES * (bits + 9) // WIDEST), np.uint8)
    cdef uint64_t[:, ::1] groups = np.empty((count, 2), np.uint64)
    cdef uint64_t widths
    with nogil:
        for group in range(count):
            first, groups[group, 1] = group * BLOCKS * BLOCK, size
            size += write_group(
                &values[first], values.shape[0] - first, lowest(-1, bits), &lengths[0, 0],
                &words[0, 0], &data[size], &widths,
            )
            groups[group, 0] = values[first]
            groups[group, 1] |= widths << 48
    return np.array(data[:size]), np.asarray(groups)


cdef int64_t write_group(
    const int64_t* values, int64_t count, uint64_t mask, const uint32_t* lengths,
    const uint32_t* words, uint8_t* data, uint64_t* widths,
) noexcept nogil:
    """Encode one group into `data`, and return its length in bytes."""
    cdef uint8_t blocks[GROUP_BYTES]
    cdef uint64_t heads[BLOCKS]
    cdef uint64_t rests[BLOCKS]
    cdef uint64_t all_heads = 1, all_rests = 1 << (CODE_BITS - 1)
    cdef Bits bits = Bits(&blocks[0], 0, 0)
    cdef Items items
    cdef int64_t block, first, code
    for block in range(BLOCKS):
        first, heads[block], rests[block] = block * BLOCK, 0, 0
        if first < count:
            itemize(values + first, count - first, mask, &items)
            code = best_code(&items, lengths)
            heads[block] = (values[first] - values[0]) & mask
            rests[block] = (8 * (bits.at - blocks) + bits.filled) << CODE_BITS | code
            all_heads, all_rests = all_heads | heads[block], all_rests | rests[block]
            bits = with_items(bits, &items, lengths + code, words + code)
    cdef int64_t size = bits.at - blocks + (bits.filled > 0)
    cdef int64_t head_bits = highest_bit(all_heads) + 1, rest_bits = highest_bit(all_rests) + 1
    bits = Bits(data, 0, 0)
    for block in range(BLOCKS):
        put(&bits, heads[block], head_bits)
        put(&bits, rests[block], rest_bits)
    memcpy(bits.at, blocks, size)
    widths[0] = head_bits | (head_bits + rest_bits) << 8
    return bits.at - data + size


cdef int64_t best_code(const Items* items, const uint32_t* lengths) noexcept nogil:
    cdef uint32_t costs[CODES]
    cdef int64_t i, code, best = 0
    for code in range(CODES):
        costs[code] = 0
    for i in range(items.size):
        for code in range(CODES):
            costs[code] += lengths[<int64_t>items.classes[i] * CODES + code]
    for code in range(CODES):
        best = code if costs[code] < costs[best] else best
    return best


cdef inline Bits with_items(
    Bits bits, const Items* items, const uint32_t* lengths, const uint32_t* words
) noexcept nogil:
    cdef int64_t i, at, extra
    for i in range(items.size):
        at, extra = <int64_t>items.classes[i] * CODES, highest_bit(items.numbers[i] | 1)
        put(&bits, words[at] | lowest(items.numbers[i], extra) << lengths[at], lengths[at] + extra)
    return bits
