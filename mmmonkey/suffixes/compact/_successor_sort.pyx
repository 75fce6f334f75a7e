"""Computing each row's successor from the token before each row, by an external counting sort.

The rows that follow a symbol, in order, are the successors of the rows that begin with it. Each
piece of the merge is sorted by that symbol, and a range of successors is gathered from all pieces.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

from .._successors cimport sample_of
from .._number_column cimport Numbers, number_at, numbers_of


cdef enum:
    DIGIT = 8


def by_symbol(const uint32_t[::1] symbols not None, int bits):
    """Radix sort the symbols, and return the sorting permutation and the runs of equal symbols.

    Each run is `symbol << 32 | first index`. A last entry holds the number of symbols sorted.
    """
    cdef int64_t size = symbols.shape[0], i, count = 0, shift, digit
    cdef uint64_t[:, ::1] keys = np.empty((2, size), np.uint64)
    cdef uint64_t* source = &keys[0, 0]
    cdef uint64_t* target = &keys[1, 0]
    cdef uint32_t[::1] places = np.empty(size, np.uint32)
    cdef int64_t starts[1 << DIGIT]
    with nogil:
        for i in range(size):
            source[i] = <uint64_t>symbols[i] << 32 | i
        for shift in range(32, 32 + bits, 8):
            for digit in range(1 << DIGIT):
                starts[digit] = 0
            for i in range(size):
                starts[<uint8_t>(source[i] >> shift)] += 1
            count = 0
            for digit in range(1 << DIGIT):
                starts[digit], count = count, count + starts[digit]
            for i in range(size):
                digit = <uint8_t>(source[i] >> shift)
                target[starts[digit]] = source[i]
                starts[digit] += 1
            source, target = target, source
        count = 0
        for i in range(size):
            places[i] = <uint32_t>source[i]
            target[count] = source[i] >> 32 << 32 | i
            count += i == 0 or (source[i] ^ source[i - 1]) >> 32 != 0
    runs = np.asarray(keys)[0 if target == &keys[0, 0] else 1, :count]
    return np.asarray(places), np.append(runs, np.uint64(size))


def samples(const int64_t[::1] positions not None, int64_t rank, int spacing):
    """Return the sampled positions and sampled ranks, given the positions of ranks from `rank`.

    Each of the two arrays alternates an index and its value.
    """
    cdef int64_t i, place, position
    by_rank, by_position = [], []
    for i in range(positions.shape[0]):
        place, position = sample_of(rank + i, spacing), positions[i]
        if place >= 0:
            by_rank += place, position
        if position >> spacing << spacing == position:
            by_position += position >> spacing, rank + i
    return np.array(by_rank, np.int64), np.array(by_position, np.int64)


@cython.final
cdef class Links:
    """The results of `by_symbol` for all pieces, concatenated. Indices are local to a piece.

    `pieces` has a row with each piece's first rank and first run, and a last row with their ends.
    """

    cdef const uint32_t[::1] places
    cdef const uint64_t[::1] runs
    cdef const int64_t[:, ::1] pieces
    cdef object first_rows
    cdef Numbers firsts

    def __cinit__(self, places, runs, pieces, first_rows):
        self.places, self.runs, self.pieces, self.first_rows = places, runs, pieces, first_rows
        self.firsts = numbers_of(first_rows, None)

    def successors(self, int64_t start, int64_t stop):
        """Return the successors of the rows from `start` to `stop`."""
        bounds = np.array([start, stop - 1], self.first_rows.dtype)
        cdef uint64_t least, most, symbol
        least, most = (self.first_rows.searchsorted(bounds, "right") - 1).tolist()
        cdef int64_t[::1] rows = np.empty(most - least + 1, np.int64)
        cdef int64_t[::1] found = np.empty(stop - start, np.int64)
        cdef int64_t piece, run, last, first, row, size, i, origin
        with nogil:
            for symbol in range(least, most + 1):
                rows[symbol - least] = number_at(&self.firsts, symbol)
            for piece in range(self.pieces.shape[0] - 1):
                origin, last = self.pieces[piece, 0], self.pieces[piece + 1, 1] - 1
                run = self.first_run(self.pieces[piece, 1], last, least)
                while run < last and self.runs[run] >> 32 <= most:
                    symbol, first = self.runs[run] >> 32, <uint32_t>self.runs[run]
                    row, size = rows[symbol - least], <uint32_t>self.runs[run + 1] - first
                    for i in range(max(start - row, 0), min(stop - row, size)):
                        found[row + i - start] = origin + self.places[origin + first + i]
                    rows[symbol - least], run = row + size, run + 1
        return np.asarray(found)

    cdef int64_t first_run(self, int64_t low, int64_t high, uint64_t symbol) noexcept nogil:
        cdef int64_t middle
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if self.runs[middle] >> 32 < symbol else (low, middle)
        return low
