from libc.stdint cimport uint32_t, uint64_t

from ..support._pages cimport Pages, Watch


cdef class Numbering:
    cdef const uint64_t[::1] values
    cdef uint64_t size
    cdef uint32_t latin[256]  # the symbols of the first 256 code points, cached on first use
    cdef bint knows_latin
    cdef Pages pages
    cdef Watch watch

    cdef bint fill(self, query, uint32_t* symbols, Py_ssize_t most) noexcept
    cdef uint32_t symbol(self, uint64_t value) noexcept nogil
    cdef uint64_t value(self, uint64_t symbol) noexcept nogil
