"""A suffix array and its columns, wrapped for use by the other kernels."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

from ..support._pages cimport Pages, confirm, watch_of
from ._successors cimport read_row
from ._number_column cimport MOST_BITS, numbers_of

TOKEN_PADDING = PADDING
ROWS_PER_KEY = 1 << KEY_SHIFT
KEYS_PER_KEY = 1 << LEVEL_SHIFT
POSITIONS_PER_PLCP = 1 << PLCP_SHIFT


def suffix_bits(positions):
    return max(int(positions - 1).bit_length(), 1)


def sign_words(rows):
    """Return the signed column's size: two words per 64 rows, with at least one row to spare."""
    return 2 * (rows // 64 + 1)


def key_levels(rows):
    """Return the number of keys at each level, from the largest level up."""
    sizes = [(rows + ROWS_PER_KEY - 1) // ROWS_PER_KEY]
    while sizes[len(sizes) - 1] > KEYS_PER_KEY:
        sizes.append((sizes[len(sizes) - 1] + KEYS_PER_KEY - 1) // KEYS_PER_KEY)
    return sizes


cdef class Part:
    """One suffix array. It checks its arrays' types and sizes, reads no data, and keeps them."""

    def __init__(
        self,
        tokens not None,
        const uint64_t[::1] document_starts not None,
        int64_t order,
        const uint64_t[::1] stretch not None,
        const uint8_t[::1] suffixes not None,
        const uint8_t[::1] lcp not None,
        const uint32_t[::1] plcp not None,
        const uint64_t[::1] signed not None,
        large not None,
        first_rows not None,
        const uint64_t[::1] keys not None,
        *,
        Pages pages=None,
    ):
        cdef const uint8_t[::1] text = tokens.view(np.uint8)
        cdef SuffixArray* sa = &self.sa
        cdef int64_t offset = 0
        levels = key_levels(len(lcp))
        if not (
            tokens.dtype in (np.uint8, np.uint16, np.uint32)
            and len(document_starts) > 1
            and len(stretch) == 2
            and stretch[0] < stretch[1] <= <uint64_t>max(len(tokens) - PADDING, 0)
            and 0 < len(lcp) <= stretch[1] - stretch[0] <= <uint64_t>1 << MOST_BITS
            and len(suffixes) == (len(lcp) * suffix_bits(stretch[1] - stretch[0]) + 7) // 8 + 8
            and len(signed) == sign_words(len(lcp))
            and len(plcp) > 0
            and 2 < len(first_rows) <= 2**32
            and len(keys) == sum(levels)
        ):
            raise ValueError("the sizes of a part's columns disagree")
        self.arrays = (
            text, document_starts, suffixes, lcp, plcp, signed, large, first_rows, keys, pages
        )
        sa.pages = watch_of(pages)

        bits = 8 * tokens.itemsize
        sa.shift = tokens.itemsize // 2
        sa.origin, sa.span = stretch[0], stretch[1] - stretch[0]
        sa.text = &text[sa.origin << sa.shift]
        sa.length = len(tokens) - PADDING - sa.origin
        sa.mask = (1 << bits) - 1
        sa.low_bits = 0xFFFFFFFFFFFFFFFFULL // sa.mask
        sa.high_bits = sa.low_bits << <int>(bits - 1)

        sa.documents = &document_starts[0]
        sa.document_count = len(document_starts) - 1

        sa.count = len(lcp)
        sa.suffix_bits = suffix_bits(sa.span)
        sa.suffix_mask = (<uint64_t>1 << sa.suffix_bits) - 1
        sa.suffixes = &suffixes[0]
        sa.lcp = &lcp[0]
        sa.name = <size_t>sa.lcp
        sa.plcp = &plcp[0]
        sa.plcp_count = len(plcp)

        sa.order = order
        sa.signs = &signed[0]
        sa.large = numbers_of(large, pages)

        sa.symbols = len(first_rows) - 1
        sa.greatest = sa.symbols - 1
        sa.first_rows = numbers_of(first_rows, pages)
        sa.key_bits = int(sa.symbols - 1).bit_length()
        sa.key_tokens = 64 // sa.key_bits
        sa.levels = len(levels)
        for level, size in enumerate(levels):
            sa.keys[level] = &keys[offset]
            offset += size
        wide = sa.first_rows.wide or sa.suffix_bits > 32
        self.position_type = np.dtype(np.uint64 if wide else np.uint32)

    def __len__(self):
        return self.sa.count

    def positions(self, int64_t start, int64_t stop, int64_t bound=1LL << MOST_BITS):
        """Return the rows' positions, relative to the part's start, that are less than `bound`."""
        cdef SuffixArray sa = self.sa
        start, stop = max(start, 0), min(stop, sa.count)
        positions = np.empty(max(stop - start, 0), np.int64)
        cdef int64_t[::1] cells = positions
        cdef int64_t row, position, size = 0
        with nogil:
            for row in range(start, stop):
                position = suffix_at(&sa, row)
                if position < bound:
                    cells[size] = position
                    size += 1
        confirm(&sa.pages)
        return positions[:size].astype(self.position_type)

    def mark(self, int64_t start, int64_t stop, uint8_t[::1] marks not None):
        """Set the bit in `marks` for the position of each row from `start` to `stop`."""
        cdef SuffixArray sa = self.sa
        cdef int64_t row, position, last = 8 * marks.shape[0] - 1
        with nogil:
            for row in range(max(start, 0), min(stop, sa.count)):
                position = min(suffix_at(&sa, row), last)
                marks[position >> 3] |= 1 << (position & 7)
        confirm(&sa.pages)


cdef class Parts:
    """The parts of one corpus. `tables` maps a part's symbols to the corpus's, if they differ."""

    def __cinit__(self, parts, tables=None):
        cdef Part part
        cdef const uint32_t[::1] table
        self.parts = tuple(parts)
        self.tables = tuple(tables or [None] * len(self.parts))
        self.sa = <SuffixArray*>PyMem_Malloc(len(self.parts) * sizeof(SuffixArray))
        if not self.sa:
            raise MemoryError
        for part, table in zip(self.parts, self.tables, strict=True):
            self.sa[self.count] = part.sa
            if table is not None:
                if len(table) != part.sa.symbols:
                    raise ValueError("a part's symbols do not fit the vocabulary")
                self.sa[self.count].common = &table[0]
                self.sa[self.count].greatest = np.max(table)
            self.count += 1

    def __len__(self):
        return self.count

    def symbols(self, Py_ssize_t part, int64_t row, int64_t length):
        """Return a row's first `length` symbols, or fewer if its document ends sooner."""
        cdef const SuffixArray* sa = &self.sa[part]
        if sa.compact:
            spelled = [in_common(sa, own) for own in read_row(sa.compact, row, length)]
            confirm(&sa.pages)
            return np.array(spelled, np.uint32)
        cdef int64_t position = suffix_at(sa, row), i
        symbols = np.empty(common_length(sa, position, position, 0, length), np.uint32)
        cdef uint32_t[::1] cells = symbols
        for i in range(cells.shape[0]):
            cells[i] = common_token_at(sa, position + i)
        confirm(&sa.pages)
        return symbols

    def rows_before(self, int64_t symbol):
        """Return, for each part, the number of rows that begin with a smaller symbol."""
        cdef const SuffixArray* sa
        cdef Py_ssize_t i
        counts = []
        for i in range(self.count):
            sa = &self.sa[i]
            counts.append(first_row(sa, own_place(sa, symbol)))
        confirm_parts(self)
        return counts

    def __dealloc__(self):
        PyMem_Free(self.sa)
