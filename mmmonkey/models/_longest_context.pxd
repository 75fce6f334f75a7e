from libc.stdint cimport int64_t, uint32_t

from ..suffixes._children cimport Children
from ..suffixes._matching_statistics cimport Endings, Miss
from ..suffixes._context_tree cimport Node, Nodes, Tree
from ._predictor cimport Predictor


cdef class Longest(Predictor):
    cdef Tree tree
    cdef int64_t limit
    cdef bint anchors
    cdef Nodes nodes
    cdef Node* context
    cdef Node* child
    cdef Endings endings
    cdef Children children
    cdef bint lists_rows

    cdef void list_by_rows(self) noexcept
    cdef int64_t symbol_of(self, int64_t listed) noexcept nogil
    cdef void find_ending(self, Miss miss, const uint32_t* end, int64_t most) noexcept nogil
