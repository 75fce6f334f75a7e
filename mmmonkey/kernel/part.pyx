# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""A suffix array and its columns, as the other kernels see them."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

TOKEN_PADDING = PADDING
ROWS_PER_KEY = 1 << KEY_SHIFT
KEYS_PER_KEY = 1 << LEVEL_SHIFT
POSITIONS_PER_FLOOR = 1 << FLOOR_SHIFT


def key_levels(rows):
    """The number of keys at each level, the fullest first."""
    sizes = [(rows + ROWS_PER_KEY - 1) // ROWS_PER_KEY]
    while sizes[len(sizes) - 1] > KEYS_PER_KEY:
        sizes.append((sizes[len(sizes) - 1] + KEYS_PER_KEY - 1) // KEYS_PER_KEY)
    return sizes


cdef class Part:
    """Checks the arrays' types and sizes, reads none of their contents, and keeps them alive."""

    def __cinit__(
        self,
        tokens not None,
        const uint32_t[::1] suffixes not None,
        const uint8_t[::1] shared not None,
        const uint32_t[::1] floors not None,
        const int8_t[::1] signed not None,
        const uint32_t[::1] large not None,
        const uint32_t[::1] first_rows not None,
        const uint64_t[::1] keys not None,
        int64_t order,
    ):
        cdef const uint8_t[::1] text = tokens.view(np.uint8)
        cdef Rows* rows = &self.rows
        cdef int64_t offset = 0
        levels = key_levels(len(suffixes))
        if not (
            tokens.dtype in (np.uint8, np.uint16, np.uint32)
            and len(tokens) > PADDING
            and 0 < len(suffixes) == len(shared) == len(signed) < 2**32
            and len(floors) > 0
            and 2 < len(first_rows) <= 2**32
            and len(keys) == sum(levels)
        ):
            raise ValueError("the sizes of a part's columns disagree")
        self.arrays = (text, suffixes, shared, floors, signed, large, first_rows, keys)

        bits = 8 * tokens.itemsize
        rows.text = &text[0]
        rows.length = len(tokens) - PADDING
        rows.shift = tokens.itemsize // 2
        rows.mask = (1 << bits) - 1
        rows.low_bits = 0xFFFFFFFFFFFFFFFFULL // rows.mask
        rows.high_bits = rows.low_bits << <int>(bits - 1)

        rows.count = len(suffixes)
        rows.suffixes = &suffixes[0]
        rows.shared = &shared[0]
        rows.floors = &floors[0]
        rows.floor_count = len(floors)

        rows.order = order
        rows.signed_counts = &signed[0]
        rows.large = &large[0]
        rows.large_count = len(large) // 2

        rows.symbols = len(first_rows) - 1
        rows.first_rows = &first_rows[0]
        rows.key_bits = int(rows.symbols - 1).bit_length()
        rows.key_tokens = 64 // rows.key_bits
        rows.levels = len(levels)
        for level, size in enumerate(levels):
            rows.keys[level] = &keys[offset]
            offset += size

    def __len__(self):
        return self.rows.count

    def signed_counts(self, int64_t start, int64_t stop):
        """The signed count column from `start` to `stop`, at full width."""
        cdef int64_t row
        return [
            signed_count(&self.rows, row)
            for row in range(max(start, 0), min(stop, self.rows.count))
        ]


cdef class Parts:
    """The parts of one corpus, which number their tokens alike."""

    def __cinit__(self, parts):
        cdef Part part
        self.parts = tuple(parts)
        self.rows = <Rows*>PyMem_Malloc(len(self.parts) * sizeof(Rows))
        if not self.rows:
            raise MemoryError
        for part in self.parts:
            self.rows[self.count] = part.rows
            self.count += 1

    def __dealloc__(self):
        PyMem_Free(self.rows)
