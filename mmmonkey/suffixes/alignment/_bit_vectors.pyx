"""Myers's (1999) bit-vector algorithm, which matches a text with edits, 64 tokens at a time."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from ...support._growable cimport with_room
from ...support._machine cimport highest_bit


@cython.final
cdef class BitVectors:
    """Only the blocks down to `last` are computed, since those below are over the bound."""

    def __dealloc__(self):
        free(self.slots)
        free(self.places)
        free(self.blocks)

    cdef int prepare(self, const uint32_t* text, int64_t length) except -1 nogil:
        """Take a new text. A 0 in it matches nothing."""
        cdef int bits = highest_bit(length) + 4  # so sparse that a miss is seldom mispredicted
        cdef int64_t slots = (1 << bits) + length, rows = 1, i
        cdef Slot* slot
        self.length, self.words, self.shift = length, (length + 127) >> 6, 64 - bits
        self.slots = <Slot*>with_room(self.slots, &self.slots_room, slots, sizeof(Slot))
        memset(self.slots, 0, slots * sizeof(Slot))
        for i in range(length):
            slot = self.slot_for(text[i])
            if text[i] and not slot.symbol:
                slot[0], rows = Slot(text[i], rows), rows + 1
        self.blocks = <Block*>with_room(self.blocks, &self.blocks_room, self.words, sizeof(Block))
        self.places = <uint64_t*>with_room(self.places, &self.places_room, rows * self.words, 8)
        memset(self.places, 0, rows * self.words * 8)
        for i in range(length):
            (<uint64_t*>self.places_of(text[i]))[i >> 6] |= <uint64_t>(text[i] != 0) << (i & 63)
        return 0

    cdef void restart(self, int64_t bound) noexcept nogil:
        """Forget the tokens that have been read. The bound must be below the text's length."""
        cdef int64_t number
        self.bound, self.last = bound, bound >> 6
        for number in range(self.last + 1):
            self.blocks[number] = Block(~<uint64_t>0, 0, 64 * number + self.rows_of(number))
