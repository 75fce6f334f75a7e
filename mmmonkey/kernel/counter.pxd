from libc.stdint cimport int64_t, uint64_t


cdef struct Cell:
    uint64_t key  # 0 if the cell is free
    double count


cdef class Counter:
    cdef Cell[::1] cells
    cdef int64_t used

    cdef double get(self, uint64_t key) noexcept nogil
    cdef double add(self, uint64_t key, double amount) except? -1 nogil
    cdef Cell* cell_for(self, uint64_t key) noexcept nogil
    cdef int rebuild(self) except -1


cdef inline uint64_t extended(uint64_t key, uint64_t symbol) noexcept nogil:
    """The key of a sequence with one more symbol. Two sequences share one once in 2^63 times."""
    key = (key * 0x9E3779B97F4A7C15ULL + symbol + 1) * 0xBF58476D1CE4E5B9ULL
    key = (key ^ (key >> 31)) * 0x94D049BB133111EBULL
    return (key ^ (key >> 29)) | <uint64_t>1 << 63
