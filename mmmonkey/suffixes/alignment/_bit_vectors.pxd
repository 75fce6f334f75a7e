cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t


cdef struct Slot:
    uint32_t symbol  # 0 if the slot is free
    uint32_t row  # of `places`; row 0 is empty


cdef struct Block:  # 64 rows of one column of the table of distances
    uint64_t rises
    uint64_t falls
    int64_t distance  # in its last row


@cython.final
cdef class BitVectors:
    cdef int64_t length, words, last, bound, shift
    cdef Slot* slots
    cdef uint64_t* places
    cdef Block* blocks
    cdef int64_t slots_room, places_room, blocks_room

    cdef int prepare(self, const uint32_t* text, int64_t length) except -1 nogil
    cdef void restart(self, int64_t bound) noexcept nogil

    cdef inline Slot* slot_for(self, uint32_t symbol) noexcept nogil:
        cdef uint64_t at = symbol * 0x9E3779B97F4A7C15ULL >> self.shift
        while self.slots[at].symbol and self.slots[at].symbol != symbol:
            at += 1  # there are spare slots at the end
        return self.slots + at

    cdef inline const uint64_t* places_of(self, uint32_t symbol) noexcept nogil:
        """Return a bit for each of the text's tokens, set where it is this symbol."""
        return self.places + self.slot_for(symbol).row * self.words

    cdef inline uint64_t places_from(self, uint32_t symbol, int64_t start) noexcept nogil:
        cdef const uint64_t* word = self.places_of(symbol) + (start >> 6)
        return word[0] >> (start & 63) | word[1] << 1 << (63 - (start & 63))

    cdef inline int64_t step(self, uint32_t symbol) noexcept nogil:
        """Read a token. Return the fewest edits of a passage that ends there, if within bound."""
        cdef const uint64_t* places = self.places_of(symbol)
        cdef int64_t number, carry = 0, before
        for number in range(self.last + 1):
            carry = advance(self.blocks + number, places[number], carry, self.rows_of(number))
        number = self.last + 1
        before = self.blocks[self.last].distance - carry
        if 64 * number < self.length and before <= self.bound:
            self.blocks[number] = Block(~<uint64_t>0, 0, before + self.rows_of(number))
            advance(self.blocks + number, places[number], carry, self.rows_of(number))
            self.last = number
        while self.last and self.blocks[self.last].distance >= self.bound + 64:
            self.last -= 1
        return self.length if 64 * self.last + 64 < self.length else self.blocks[self.last].distance

    cdef inline int64_t rows_of(self, int64_t block) noexcept nogil:
        return min(self.length - 64 * block, <int64_t>64)


cdef inline int64_t advance(
    Block* block, uint64_t same, int64_t carry, int64_t rows
) noexcept nogil:
    """Move a block to the next column. The carries are the changes along its top and bottom."""
    cdef uint64_t down = same | block.falls, across, up_across, down_across
    same |= carry < 0
    across = (((same & block.rises) + block.rises) ^ block.rises) | same
    up_across = block.falls | ~(across | block.rises)
    down_across = block.rises & across
    cdef int64_t change = (up_across >> (rows - 1) & 1) - (down_across >> (rows - 1) & 1)
    up_across = up_across << 1 | (carry > 0)
    down_across = down_across << 1 | (carry < 0)
    block.rises, block.falls = down_across | ~(down | up_across), up_across & down
    block.distance += change
    return change
