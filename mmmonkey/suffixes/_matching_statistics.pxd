cimport cython
from libc.stdint cimport int64_t, uint32_t

from ._part cimport Parts
from ._binary_search cimport Search


cdef struct Miss:  # a match that cannot take its next token
    size_t place  # the name of its first row; 0 if it is not worth remembering
    int64_t length
    int64_t token


@cython.final
cdef class Endings:
    cdef Parts parts
    cdef bint continued, leftward
    cdef Search* searches  # for the ending that was found last, in each part
    cdef uint32_t* query
    cdef int64_t length
    cdef int64_t* memory
    cdef int64_t slots, spent

    cdef int64_t longest(self, const uint32_t* end, int64_t most) noexcept nogil
    cdef int64_t longest_after(self, Miss miss, const uint32_t* end, int64_t most) noexcept nogil
    cdef int64_t longest_leftward(self, const uint32_t* end, int64_t most) noexcept nogil
    cdef int64_t find_exactly(self, const uint32_t* end, int64_t length) noexcept nogil
    cdef int64_t* slot_for(self, Miss miss) noexcept nogil


cdef enum:
    LONG = 64  # a shorter match is found again about as fast as it is looked up
    COMMON = 8  # a context of fewer rows moves on about as fast, since few must be compared
