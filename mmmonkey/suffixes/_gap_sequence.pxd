# A mostly increasing sequence of numbers, stored as Huffman codes of its gaps and of its runs of
# gaps of 1. Each block is decoded from its first number. A group of blocks has its directory just
# before it, so that a look-up reads about one page. formats/README.md has the layout.

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from ..support._machine cimport load64, prefetch
from ..support._pages cimport Watch, ask_for, touch, touch_all


cdef enum:
    BLOCK_SHIFT = 7  # 128 numbers
    GROUP_SHIFT = 5  # 32 blocks
    CODE_BITS = 4  # bits that say which code a block uses
    WORD_BITS = 8  # the length of the longest code word
    WIDEST = 41  # the most bits in a number, so that one load holds a gap and the next code word
    IS_RUN = 1 << 15  # a flag in an entry of a decoding table


cdef struct Sequence:
    Watch pages
    const uint8_t* data
    int64_t last_word  # the last offset in the data at which 8 bytes may be read
    const uint64_t* groups  # for each group: its first number, then its offset and two bit widths
    const uint16_t* tables
    int64_t codes
    int64_t count
    uint64_t mask


cdef struct Decoder:  # has decoded up to the index `place`
    int64_t place
    int64_t value  # may have overflowed the mask
    int64_t run  # how many numbers up to `place` are consecutive
    int64_t bit
    const uint16_t* table


@cython.final
cdef class Gaps:
    cdef Sequence sequence
    cdef object arrays


cdef inline uint64_t bits_at(const Sequence* gaps, int64_t bit) noexcept nogil:
    """Return at least 57 bits, starting at `bit`. The caller must check their pages."""
    return load64(byte_of(gaps, bit)) >> (bit & 7)


cdef inline const uint8_t* byte_of(const Sequence* gaps, int64_t bit) noexcept nogil:
    return gaps.data + min(bit >> 3, gaps.last_word)


cdef inline uint64_t lowest(uint64_t word, int64_t bits) noexcept nogil:
    return word & ((<uint64_t>1 << (bits & 63)) - 1)


cdef struct Group:
    int64_t value
    int64_t bit  # the bit offset of its directory
    int64_t value_bits
    int64_t entry_bits


cdef inline Group group_at(const Sequence* gaps, int64_t number) noexcept nogil:
    touch(&gaps.pages, gaps.groups + 2 * number)
    cdef uint64_t word = gaps.groups[2 * number + 1]
    return Group(gaps.groups[2 * number], 8 * lowest(word, 48), word >> 48 & 255, word >> 56)


cdef inline int64_t entry_of(const Group* group, int64_t block) noexcept nogil:
    return group.bit + lowest(block, GROUP_SHIFT) * group.entry_bits


cdef inline int64_t head_of(const Sequence* gaps, const Group* group, int64_t block) noexcept nogil:
    """Return a block's first number."""
    cdef int64_t bit = entry_of(group, block)
    touch_all(&gaps.pages, byte_of(gaps, bit), byte_of(gaps, bit) + 7)
    return (group.value + lowest(bits_at(gaps, bit), group.value_bits)) & gaps.mask


cdef inline Decoder decoder_of(const Sequence* gaps, int64_t block) noexcept nogil:
    cdef Group group = group_at(gaps, block >> GROUP_SHIFT)
    cdef int64_t bit = entry_of(&group, block) + group.value_bits
    cdef int64_t rest = lowest(bits_at(gaps, bit), min(group.entry_bits - group.value_bits, 32))
    cdef int64_t code = min(<int64_t>lowest(rest, CODE_BITS), gaps.codes - 1)
    cdef const uint16_t* table = gaps.tables + (code << WORD_BITS)
    touch_all(&gaps.pages, byte_of(gaps, bit), byte_of(gaps, bit) + 7)
    touch_all(&gaps.pages, table, table + (1 << WORD_BITS) - 1)
    bit = group.bit + (group.entry_bits << GROUP_SHIFT) + (lowest(rest, 32) >> CODE_BITS)
    prefetch(byte_of(gaps, bit))
    prefetch(byte_of(gaps, bit) + 64)
    return Decoder(block << BLOCK_SHIFT, head_of(gaps, &group, block), 1, bit, table)


cdef inline void decode(
    const Sequence* gaps, Decoder* decoder, int64_t until, int64_t target
) noexcept nogil:
    """Decode up to the index `until` in this block, or the value `target`. A run may overshoot."""
    cdef int64_t place = decoder.place, value = decoder.value, run = decoder.run, bit = decoder.bit
    cdef const uint16_t* table = decoder.table
    cdef uint64_t word, ahead = bits_at(gaps, bit), entry, size, number
    while place < until and value < target:
        # The next code word comes from bits already loaded, so it need not wait for another load.
        entry, word = table[<uint8_t>ahead], bits_at(gaps, bit)
        size = entry & 63
        number = (lowest(word, size) | <uint64_t>1 << size) >> (entry >> 8 & 15)
        run = 1 + ((number - 1) & -(entry >> 15))
        place, value, bit, ahead = place + max(run, 1), value + number, bit + size, word >> size
    touch_all(&gaps.pages, byte_of(gaps, decoder.bit), byte_of(gaps, bit) + 7)
    decoder.place, decoder.value, decoder.run, decoder.bit = place, value, run, bit


cdef inline int64_t finish(const Sequence* gaps, Decoder* decoder, int64_t place) noexcept nogil:
    """Return the number at the index `place`, which must be in the decoder's block."""
    decode(gaps, decoder, place, 0x7FFFFFFFFFFFFFFFLL)
    return (decoder.value - (decoder.place - place)) & gaps.mask


cdef inline int64_t value_at(const Sequence* gaps, int64_t place) noexcept nogil:
    cdef Decoder decoder = decoder_of(gaps, place >> BLOCK_SHIFT)
    return finish(gaps, &decoder, place)


cdef inline void ask_for_entry(const Sequence* gaps, int64_t place, bint cold) noexcept nogil:
    cdef Group group = group_at(gaps, place >> (BLOCK_SHIFT + GROUP_SHIFT))
    cdef const uint8_t* entry = byte_of(gaps, entry_of(&group, place >> BLOCK_SHIFT))
    prefetch(entry)
    prefetch(entry + 11)
    if cold:
        ask_for(&gaps.pages, entry)


cdef inline int64_t block_for(
    const Sequence* gaps, int64_t first, int64_t last, int64_t target
) noexcept nogil:
    """Return the last block that starts below `target`, or `first`. The starts must increase."""
    cdef int64_t at = first >> GROUP_SHIFT, size = (last >> GROUP_SHIFT) - at + 1, half
    while size > 1:
        half = size >> 1
        touch(&gaps.pages, gaps.groups + 2 * (at + half))
        at += half if <int64_t>gaps.groups[2 * (at + half)] < target else 0
        size -= half
    cdef Group group = group_at(gaps, at)
    last = min(last, ((at + 1) << GROUP_SHIFT) - 1)
    at = max(first, at << GROUP_SHIFT)
    size = last - at + 1
    for half in range(4):
        prefetch(byte_of(gaps, entry_of(&group, at + half * (size - 1) // 3)))
    while size > 1:
        half = size >> 1
        at += half if head_of(gaps, &group, at + half) < target else 0
        size -= half
    return at


cdef inline Decoder decoder_for(
    const Sequence* gaps, int64_t low, int64_t high, int64_t target
) noexcept nogil:
    """Return a decoder for the block where the ascending range `low` to `high` meets `target`."""
    cdef int64_t block = block_for(gaps, low >> BLOCK_SHIFT, (high - 1) >> BLOCK_SHIFT, target)
    cdef Decoder decoder = decoder_of(gaps, block)
    cdef int64_t value
    if decoder.place < low:
        value = finish(gaps, &decoder, low)
        decoder.value, decoder.run = value + decoder.place - low, decoder.place - low + 1
    return decoder


cdef inline int64_t reach(
    const Sequence* gaps, Decoder* decoder, int64_t high, int64_t target
) noexcept nogil:
    """Return the first index whose number is at least `target`, or the block's end, or `high`."""
    decode(gaps, decoder, min(decoder.place | ((1 << BLOCK_SHIFT) - 1), high - 1), target)
    if decoder.value < target:
        return min(decoder.place + 1, high)
    return min(decoder.place - min(decoder.value - target, decoder.run - 1), high)


cdef inline void places_between(
    const Sequence* gaps, int64_t low, int64_t high, int64_t* least, int64_t* bound
) noexcept nogil:
    """Replace `least` and `bound` by their insertion points in an ascending range of numbers."""
    cdef Decoder decoder
    cdef Group group
    cdef int64_t block, first = low, stop = low
    if low < high:
        decoder = decoder_for(gaps, low, high, least[0])
        block = (decoder.place >> BLOCK_SHIFT) + 1
        first = stop = min(max(reach(gaps, &decoder, high, least[0]), low), high)
        if least[0] < bound[0]:
            if block <= (high - 1) >> BLOCK_SHIFT:
                group = group_at(gaps, block >> GROUP_SHIFT)
                if head_of(gaps, &group, block) < bound[0]:
                    decoder = decoder_for(gaps, block << BLOCK_SHIFT, high, bound[0])
            stop = max(reach(gaps, &decoder, high, bound[0]), first)
    least[0], bound[0] = first, stop
