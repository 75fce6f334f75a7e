cimport cython
from libc.stdint cimport int64_t, uint32_t

from ._part cimport Parts
from ._binary_search cimport Search


cdef struct Miss:  # a match that cannot be extended by the next token
    size_t place  # the id of its first row, or 0 if it is not worth caching
    int64_t length
    int64_t token


@cython.final
cdef class Endings:
    cdef Parts parts
    cdef bint continued, leftward
    cdef Search* searches  # one for each part, holding the ending that was found last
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
    LONG = 64  # searching again for a shorter match is about as fast as a cache look-up
    COMMON = 8  # with fewer rows than this, advancing a context is about as fast as a look-up
