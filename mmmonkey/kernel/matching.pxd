from libc.stdint cimport int64_t, uint32_t

from .part cimport Parts
from .search cimport Search


cdef int64_t shorten(
    Parts parts, Search* searches, const uint32_t* end, int64_t* length, uint32_t* room
) noexcept nogil
