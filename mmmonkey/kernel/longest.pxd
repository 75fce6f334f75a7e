from libc.stdint cimport int64_t, uint32_t

from .reader cimport Reader
from .search cimport Search
from .tree cimport Node, Nodes, Tree


cdef class Longest(Reader):
    cdef Tree tree
    cdef int64_t limit
    cdef bint anchors
    cdef Nodes nodes
    cdef Node* context
    cdef Node* child
    cdef object room
    cdef Search* searches
    cdef uint32_t* query

    cdef void find_ending(self, const uint32_t* end, int64_t most) noexcept nogil
