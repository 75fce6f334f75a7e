"""A gap-coded sequence of numbers, for use by the other kernels and from NumPy."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

import numpy as np

from ..support._pages cimport Pages, confirm, watch_of

GROUP = 1 << (BLOCK_SHIFT + GROUP_SHIFT)
MOST_CODES = 1 << CODE_BITS
LONGEST_WORD = WORD_BITS
MOST_BITS = WIDEST
RUN = IS_RUN


@cython.final
cdef class Gaps:
    """A sequence of `count` numbers of `bits` bits. Opening checks sizes, and reads no data."""

    def __cinit__(
        self,
        const uint8_t[::1] data not None,
        const uint64_t[::1] groups not None,
        const uint16_t[::1] tables not None,
        int64_t count,
        int bits,
        Pages pages=None,
    ):
        if not (
            len(data) >= 8
            and count > 0
            and len(groups) == 2 * ((count - 1) // GROUP + 1) + 1
            and len(tables) >> WORD_BITS > 0
            and 0 < bits <= WIDEST
        ):
            raise ValueError("the sizes of a sequence's sections disagree")
        self.arrays = data, groups, tables, pages
        self.sequence = Sequence(
            watch_of(pages), &data[0], len(data) - 8, &groups[0], &tables[0],
            len(tables) >> WORD_BITS, count, (<uint64_t>1 << bits) - 1,
        )

    def __len__(self):
        return self.sequence.count

    def take(self, const int64_t[::1] places not None):
        """Act like `numpy.take` in the mode "clip". It is fastest if `places` is ascending."""
        values = np.empty(places.shape[0], np.int64)
        cdef int64_t[::1] cells = values
        cdef int64_t i, place, last = self.sequence.count
        cdef Decoder decoder
        with nogil:
            for i in range(places.shape[0]):
                place = min(max(places[i], 0), self.sequence.count - 1)
                if i == 0 or place < last or (place ^ last) >> BLOCK_SHIFT:
                    decoder = decoder_of(&self.sequence, place >> BLOCK_SHIFT)
                cells[i], last = finish(&self.sequence, &decoder, place), place
        confirm(&self.sequence.pages)
        return values

    def lagging(self, const int64_t[::1] bounds not None):
        """For each bound, count the indices i at which `sequence[i] - i` is less than it."""
        counts = np.empty(bounds.shape[0], np.int64)
        cdef int64_t[::1] cells = counts
        cdef int64_t i, low, high, middle
        with nogil:
            for i in range(bounds.shape[0]):
                if i and bounds[i] == bounds[i - 1]:
                    cells[i] = cells[i - 1]
                    continue
                low, high = 0, self.sequence.count
                while low < high:
                    middle = (low + high) >> 1
                    if (high - low) >> (BLOCK_SHIFT + 2):  # a block's first number is not coded
                        middle = middle >> BLOCK_SHIFT << BLOCK_SHIFT
                    if value_at(&self.sequence, middle) - middle < bounds[i]:
                        low = middle + 1
                    else:
                        high = middle
                cells[i] = low
        confirm(&self.sequence.pages)
        return counts
