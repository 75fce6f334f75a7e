# A stable sort by descending weight, for loops that do not hold the GIL.

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from ._machine cimport highest_bit, load64


cdef struct Weighted:
    uint64_t weight  # a count, or `bits_of` a probability
    int64_t item


cdef enum:
    FEW_TO_SORT = 40
    MOST_DIGIT_BITS = 11
    SMALL_COUNT = 255


cdef inline uint64_t bits_of(double value) noexcept nogil:
    """Return a double's bits as an integer. For non-negative doubles, this keeps their order."""
    return load64(&value)


cdef inline void heaviest_first(Weighted* items, Weighted* spare, int64_t size) noexcept nogil:
    """Radix-sort by the two highest digits that differ, and then recurse on each run of ties."""
    cdef uint64_t differing = 0
    cdef int64_t i, start = 0
    cdef int bits = min(highest_bit(size | 1) + 1, <int>MOST_DIGIT_BITS)
    if size <= FEW_TO_SORT:
        insert_each(items, size)
        return
    for i in range(size):
        differing |= items[i].weight ^ items[0].weight
    if not differing:
        return
    cdef int width = min(highest_bit(differing) + 1, 2 * bits)
    cdef int shift = highest_bit(differing) + 1 - width
    bits = (width + 1) >> 1
    sort_by_digit(items, spare, size, shift, (1 << bits) - 1, ~<uint64_t>0)
    sort_by_digit(spare, items, size, shift + bits, (1 << bits) - 1, ~<uint64_t>0)
    for i in range(1, size + 1 if shift else 0):
        if i == size or items[i].weight >> shift != items[start].weight >> shift:
            heaviest_first(items + start, spare, i - start)
            start = i


cdef inline void commonest_first(Weighted* items, Weighted* spare, int64_t size) noexcept nogil:
    """Sort by descending count. Most are small, so one counting pass leaves few to sort."""
    cdef int64_t large = size
    if size > SMALL_COUNT:
        memcpy(spare, items, size * sizeof(Weighted))
        sort_by_digit(spare, items, size, 0, SMALL_COUNT, SMALL_COUNT)
        large = 0
        while large < size and items[large].weight >= SMALL_COUNT:
            large += 1
    heaviest_first(items, spare, large)


cdef inline void insert_each(Weighted* items, int64_t size) noexcept nogil:
    cdef Weighted moved
    cdef int64_t i, place
    for i in range(1, size):
        moved, place = items[i], i
        while place and items[place - 1].weight < moved.weight:
            items[place] = items[place - 1]
            place -= 1
        items[place] = moved


cdef inline void sort_by_digit(
    const Weighted* source, Weighted* target, int64_t size, int shift, int64_t mask, uint64_t most
) noexcept nogil:
    """Do one pass of a descending counting sort. Weights above `most` are treated as `most`."""
    cdef int64_t places[1 << MOST_DIGIT_BITS]
    cdef int64_t i, digit, place = size
    memset(places, 0, (mask + 1) * sizeof(int64_t))
    for i in range(size):
        places[(min(source[i].weight, most) >> shift) & mask] += 1
    for digit in range(mask + 1):
        place -= places[digit]
        places[digit] = place
    for i in range(size):
        digit = (min(source[i].weight, most) >> shift) & mask
        target[places[digit]] = source[i]
        places[digit] += 1
