# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The corpus as a tree of contexts, for the language models."""

from libc.stdint cimport int64_t, uint8_t, uint32_t

import numpy as np

from .machine cimport prefetch
from .part cimport Parts, Rows, address_of, first_row, own_place, suffix_at


cdef class Tree:
    """`openings` holds each part's `document_positions` and one spare. They anchor nodes."""

    def __cinit__(self, Parts parts not None, int64_t documents, openings=None):
        cdef uint8_t[::1] room = np.empty(parts.count * sizeof(Rows), np.uint8)
        cdef const uint32_t[::1] positions
        cdef Py_ssize_t i
        self.parts, self.documents, self.room = parts, documents, room
        self.openings = list(openings or [np.empty(0, np.uint32)] * parts.count)
        self.anchored = <Rows*>&room[0]
        for i in range(parts.count):
            positions = self.openings[i]
            self.anchored[i] = parts.rows[i]
            self.anchored[i].suffixes = <const uint8_t*>&positions[0]
            self.anchored[i].suffix_bits, self.anchored[i].suffix_mask = 32, 0xFFFFFFFFULL
            self.anchored[i].count = max(len(positions) - 1, 0)
            self.anchored[i].levels = 0
            self.symbols = max(self.symbols, parts.rows[i].greatest)

    cdef void root(self, Node* node, bint anchored) noexcept nogil:
        cdef int64_t i
        node.rows = self.anchored if anchored else self.parts.rows
        node.length, node.symbol = 0, -1
        node.size = node.rowless = 0 if anchored else self.documents
        for i in range(self.parts.count):
            node.ranges[i] = Range(0, node.rows[i].count)
            node.size += node.rows[i].count

    cdef bint has(self, int64_t symbol) noexcept nogil:
        cdef const Rows* rows
        cdef int64_t i, own
        for i in range(self.parts.count):
            rows = &self.parts.rows[i]
            own = own_place(rows, symbol)
            if first_row(rows, own) < first_row(rows, own + 1):
                if not rows.common or rows.common[own] == symbol:
                    return True
        return False


cdef class Nodes:
    """Room for some nodes of a tree."""

    def __cinit__(self, Tree tree not None, count):
        cdef int64_t parts = tree.parts.count, i
        cdef uint8_t[::1] room = np.zeros(count * (sizeof(Node) + parts * sizeof(Range)), np.uint8)
        self.room, self.each = room, <Node*>&room[0]
        for i in range(count):
            self.each[i].parts = parts
            self.each[i].ranges = <Range*>(self.each + <int64_t>count) + i * parts


def document_positions(Parts parts not None, Py_ssize_t part, int64_t start, int64_t stop):
    """The positions of those of some rows that start a document."""
    cdef const Rows* rows = &parts.rows[part]
    positions = np.empty(stop - start, np.uint32)
    cdef uint32_t[::1] cells = positions
    cdef int64_t row, size = 0
    with nogil:
        for row in range(start, stop):
            prefetch(address_of(rows, suffix_at(rows, min(row + 32, stop - 1)) - 1))
            cells[size] = suffix_at(rows, row)
            size += symbol_before(rows, row) == 0
    return positions[:size].copy()
