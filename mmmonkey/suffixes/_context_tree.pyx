"""The corpus as a tree of contexts, for the language models and for batches of `next`."""

from libc.stdint cimport int64_t, uint8_t

import numpy as np

from ..support._machine cimport prefetch
from ..support._pages cimport Pages, confirm
from ._number_column cimport Numbers, numbers_of
from ._part cimport (
    Parts, SuffixArray, address_of, confirm_parts, document_start, first_row, own_place, suffix_at,
    token_at,
)


cdef enum:
    SIEVE = 1 << 18  # bytes in the filter of document starts, which fits the CPU cache


cdef class Tree:
    """The trie of a corpus's contexts.

    Anchored nodes need `openings`: each part's `document_positions`, with one spare element.
    """

    def __cinit__(self, Parts parts not None, int64_t documents, openings=None, Pages pages=None):
        cdef uint8_t[::1] buffer = np.empty(parts.count * sizeof(Numbers), np.uint8)
        cdef Py_ssize_t i
        self.parts, self.documents, self.buffer, self.pages = parts, documents, buffer, pages
        self.arrays = list(openings or [np.empty(0, np.uint32)] * parts.count)
        self.openings = <Numbers*>&buffer[0]
        for i in range(parts.count):
            self.openings[i] = numbers_of(self.arrays[i], pages)
            self.openings[i].count = max(self.openings[i].count - 1, 0)
            self.symbols = max(self.symbols, parts.sa[i].greatest)

    cdef void root(self, Node* node, bint anchored) noexcept nogil:
        cdef int64_t i
        node.sa, node.openings = self.parts.sa, self.openings if anchored else NULL
        node.length, node.symbol = 0, -1
        node.size = node.rowless = 0 if anchored else self.documents
        for i in range(self.parts.count):
            node.ranges[i] = Range(0, row_count(node, i))
            node.size += row_count(node, i)

    cdef bint has(self, int64_t symbol) noexcept nogil:
        cdef const SuffixArray* sa
        cdef int64_t i, own
        for i in range(self.parts.count):
            sa = &self.parts.sa[i]
            own = own_place(sa, symbol)
            if first_row(sa, own) < first_row(sa, own + 1):
                if not sa.common or sa.common[own] == symbol:
                    return True
        return False

    cdef int confirm_files(self) except -1:
        confirm(&self.openings.pages)
        return confirm_parts(self.parts)


cdef class Nodes:
    """Memory for some nodes of a tree."""

    def __cinit__(self, Tree tree not None, count):
        cdef int64_t parts = tree.parts.count, i
        cdef uint8_t[::1] buffer = np.zeros(count * (sizeof(Node) + parts * sizeof(Range)), "u1")
        self.buffer, self.each = buffer, <Node*>&buffer[0]
        for i in range(count):
            self.each[i].parts = parts
            self.each[i].ranges = <Range*>(self.each + <int64_t>count) + i * parts


def document_positions(Parts parts not None, Py_ssize_t part, int64_t start, int64_t stop):
    """Return the positions of the rows from `start` to `stop` that start a document.

    Reading a row's text is a cache miss, so a filter on the starts' low bits rules most rows out.
    """
    cdef const SuffixArray* sa = &parts.sa[part]
    cdef bint is_crowded = sa.document_count > SIEVE // 2
    cdef uint8_t[::1] sieve = np.full(SIEVE, is_crowded, np.uint8)
    positions = np.empty(stop - start, np.int64)
    cdef int64_t[::1] cells = positions
    cdef int64_t i, position, candidates = 0, size = 0
    with nogil:
        for i in range(0 if is_crowded else sa.document_count):
            sieve[(document_start(sa, i) - sa.origin) & (SIEVE - 1)] = True
        for i in range(start, stop):
            cells[candidates] = position = suffix_at(sa, i)
            candidates += sieve[position & (SIEVE - 1)]
        for i in range(candidates):
            prefetch(address_of(sa, cells[min(i + 32, candidates - 1)] - 1))
            cells[size] = position = cells[i]
            size += sa.origin + position == 0 or token_at(sa, position - 1) == END
    confirm(&sa.pages)
    return positions[:size].copy()
