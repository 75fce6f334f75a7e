"""Finding where a text's n-grams stand earlier in a corpus, in a time that is linear in the text.

A rare n-gram gives all its occurrences. A frequent one is tried again at a greater length, and if
it is still frequent it gives only its first. So boilerplate links each copy to one other.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove
from libc.time cimport time_t

from ...suffixes._part cimport Parts, SuffixArray, in_own_symbols, prefetch_suffix, suffix_at
from ...suffixes.alignment._seeds cimport Piece, count_pieces
from ...support._growable cimport resized, with_room
from ...support._hashtable cimport CountTable, extended
from ...support._interrupts cimport heed_interrupt
from ...support._stable_sort cimport Weighted, heaviest_first


cdef enum:
    BATCH = 256  # n-grams
    WORTH_KEEPING = 64  # rows; a search for more takes long, and will be wanted again


@cython.final
cdef class SharedGrams:
    def __cinit__(
        self, Parts parts not None, const int64_t[::1] offsets not None, int64_t short,
        int64_t long, int64_t stride
    ):
        """It looks up the `short` n-gram at every `stride`-th token."""
        self.parts, self.offsets, self.known = parts, offsets, CountTable()
        self.short, self.long, self.stride = short, long, stride
        self.pieces = <Piece*>resized(NULL, parts.count * BATCH * sizeof(Piece))
        self.own = <uint32_t*>resized(NULL, 4 * (BATCH * stride + long))

    def __dealloc__(self):
        free(self.pieces)
        free(self.own)
        free(self.hits)

    cdef int collect(self, const uint32_t* text, int64_t length, int64_t before) except -1 nogil:
        """Fill `hits` with those before a position, from the last in the corpus to the first."""
        cdef int64_t starts[BATCH]
        cdef int64_t origin = 0, count, i
        cdef time_t heard = 0
        self.size = 0
        while origin + self.short <= length:
            count = min((length - origin - self.short) // self.stride + 1, <int64_t>BATCH)
            for i in range(count):
                starts[i] = i * self.stride
            count = self.look_up(text, origin, starts, count, self.short, before)
            while count and origin + starts[count - 1] + self.long > length:
                count -= 1
            self.look_up(text, origin, starts, count, self.long, before)
            origin += BATCH * self.stride
            heed_interrupt(&heard)
        heaviest_first(self.hits, self.hits + self.size, self.size)
        return 0

    cdef int64_t look_up(
        self, const uint32_t* text, int64_t origin, int64_t* starts, int64_t count, int64_t gram,
        int64_t before
    ) except -1 nogil:
        """Add some n-grams' hits. Leave in `starts` those to try again, and return how many."""
        cdef uint64_t keys[BATCH]
        cdef int64_t firsts[BATCH]  # or -1 if it is not known
        cdef int64_t asked = 0, left = 0, i, j, first, total
        cdef bint is_dear
        for i in range(count):
            keys[i] = 0
            for j in range(gram):
                keys[i] = extended(keys[i], text[origin + starts[i] + j])
            self.known.expect_key(keys[i])
        for i in range(count):
            firsts[i] = <int64_t>self.known.get(keys[i]) - 1
            if firsts[i] < 0:
                self.pieces[asked], asked = Piece(starts[i], gram, 0, 0), asked + 1
        self.search(text + origin, asked)
        asked = 0
        for i in range(count):
            first = firsts[i]
            if first < 0:
                total = self.total_of(asked)
                if total <= MOST:
                    self.add_all(asked, origin + starts[i], before)
                else:
                    first = self.first_of(asked) if gram == self.long else 0
                # The fuller the table is, the less it takes, so it grows only as a square root.
                is_dear = total >= WORTH_KEEPING + (self.known.used >> 11)
                if is_dear and not self.known.get(keys[i]):
                    self.known.add(keys[i], first + 1)
                asked += 1
            if first >= 0 and gram == self.long:
                self.add(first, origin + starts[i], before)
            elif first >= 0:
                starts[left], left = starts[i], left + 1
        return left

    cdef void search(self, const uint32_t* text, int64_t count) noexcept nogil:
        """Search each part for the first `count` pieces, with a copy of them for each."""
        cdef int64_t part, i
        cdef int64_t reach = self.pieces[count - 1].start + self.pieces[0].length if count else 0
        cdef const SuffixArray* sa
        cdef Piece* pieces
        for part in range(self.parts.count - 1, -1, -1):
            sa, pieces = self.parts.sa + part, self.pieces + part * BATCH
            memmove(pieces, self.pieces, count * sizeof(Piece))
            count_pieces(sa, in_own_symbols(sa, text, reach, self.own), pieces, count)
            for i in range(count):
                prefetch_suffix(sa, pieces[i].low)

    cdef int64_t total_of(self, int64_t number) noexcept nogil:
        cdef int64_t part, total = 0
        for part in range(self.parts.count):
            total += self.pieces[part * BATCH + number].count
        return total

    cdef int add_all(self, int64_t number, int64_t place, int64_t before) except -1 nogil:
        cdef int64_t part, row
        cdef Piece* piece
        for part in range(self.parts.count):
            piece = self.pieces + part * BATCH + number
            for row in range(piece.low, piece.low + piece.count):
                self.add(self.offsets[part] + suffix_at(self.parts.sa + part, row), place, before)
        return 0

    cdef int64_t first_of(self, int64_t number) noexcept nogil:
        cdef int64_t part = 0, row
        while not self.pieces[part * BATCH + number].count:
            part += 1
        cdef Piece* piece = self.pieces + part * BATCH + number
        cdef int64_t first = suffix_at(self.parts.sa + part, piece.low)
        for row in range(piece.low + 1, piece.low + piece.count):
            first = min(first, suffix_at(self.parts.sa + part, row))
        return self.offsets[part] + first

    cdef inline int add(self, int64_t position, int64_t place, int64_t before) except -1 nogil:
        if position < before:  # the second half is for the sort
            self.hits = <Weighted*>with_room(self.hits, &self.room, 2 * self.size + 2, 16)
            self.hits[self.size] = Weighted(position, place)
            self.size += 1
        return 0
