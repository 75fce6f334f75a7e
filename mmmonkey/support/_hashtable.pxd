cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ._machine cimport load64, prefetch


cdef struct Cell:
    uint64_t key  # 0 if the cell is free
    double count


@cython.final
cdef class CountTable:
    cdef Cell[::1] cells
    cdef int64_t used

    cdef double add(self, uint64_t key, double amount) except? -1 nogil
    cdef int rebuild(self) except -1

    cdef inline double get(self, uint64_t key) noexcept nogil:
        return self.cell_for(key).count

    cdef inline void expect(self, const uint32_t* text, int64_t most) noexcept nogil:
        """Prefetch the cells for the first `most` prefixes of the text."""
        cdef uint64_t key = 0
        cdef int64_t i
        for i in range(most):
            key = extended(key, text[i])
            self.expect_key(key)

    cdef inline void expect_key(self, uint64_t key) noexcept nogil:
        prefetch(&self.cells[key & (self.cells.shape[0] - 1)])

    cdef inline Cell* cell_for(self, uint64_t key) noexcept nogil:
        cdef uint64_t mask = self.cells.shape[0] - 1, at = key & mask
        while self.cells[at].key and self.cells[at].key != key:
            at = (at + 1) & mask
        return &self.cells[at]


cdef inline uint64_t extended(uint64_t key, uint64_t symbol) noexcept nogil:
    """Return the hash of a sequence with one symbol appended. The collision rate is 2^-63."""
    key = (key * 0x9E3779B97F4A7C15ULL + symbol + 1) * 0xBF58476D1CE4E5B9ULL
    key = (key ^ (key >> 31)) * 0x94D049BB133111EBULL
    return (key ^ (key >> 29)) | <uint64_t>1 << 63


cdef inline uint64_t key_of_bytes(
    uint64_t key, const uint8_t* some, int64_t size, bint may_overrun
) noexcept nogil:
    """Return the hash `key`, extended with some bytes and their length.

    If it is safe to read 8 bytes past their end, `may_overrun` makes this faster.
    """
    cdef uint64_t tail = 0
    cdef int64_t at
    for at in range(0, size - 7, 8):
        key = extended(key, load64(some + at))
    if may_overrun:
        tail = load64(some + (size & ~7)) & ((<uint64_t>1 << 8 * (size & 7)) - 1)
    else:
        memcpy(&tail, some + (size & ~7), size & 7)
    return extended(key, tail << 8 | size & 0xFF)
