cimport cython
from libc.stdint cimport int64_t, uint64_t

from ..support._hashtable cimport extended
from ..support._stable_sort cimport Weighted
from ._part cimport SuffixArray
from ._context_tree cimport Node, first_row_name, is_anchored


@cython.final
cdef class Children:
    cdef Weighted* each  # a count and a symbol
    cdef int64_t size, total, ends
    cdef Weighted* spare
    cdef int64_t capacity, spare_capacity
    cdef const SuffixArray* unread  # if set, each item is still a row of this part, not a symbol
    cdef int64_t depth

    cdef void clear(self) noexcept nogil
    cdef int add(self, const Node* node) except -1 nogil
    cdef int add_rows(
        self, const SuffixArray* sa, int64_t low, int64_t high, int64_t depth
    ) except -1 nogil
    cdef void by_symbol(self) noexcept nogil
    cdef void by_frequency(self, int64_t top) noexcept nogil
    cdef int make_room(self, int64_t size) except -1 nogil


cdef inline uint64_t name_of(const Node* node) noexcept nogil:
    """Return a hash key for a node that occurs. Its length and first row identify it."""
    return extended(extended(0, first_row_name(node)), 2 * node.length + is_anchored(node))
