cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..support._hashtable cimport CountTable
from ._predictor cimport Choice, Predictor


cdef struct Table:  # one layer's symbols, in ascending order
    int64_t size
    double* probabilities  # as they would be if this were the top layer
    uint32_t* symbols
    uint32_t* below  # each symbol's index in the layer below
    void* notes  # data that the caller has derived from this table, or NULL
    uint64_t name  # the key of its context if the table is cached, or else 0
    int64_t uses
    int64_t bytes  # counted against the cache's limit


cdef struct Stacked:
    Table* table
    double scale  # converts its probabilities to the model's, for symbols in no higher layer


@cython.final
cdef class Tables:
    cdef Predictor model
    cdef Choice[::1] shares
    cdef double[::1] dense
    cdef Stacked* stack
    cdef int64_t depth, stack_capacity
    cdef CountTable numbers  # maps a context's key to its index in `kept`, plus 1
    cdef Table** kept
    cdef int64_t count, capacity
    cdef int64_t size, most  # in bytes

    cdef int look(self) except -1 nogil
    cdef Table* table_of(self, int64_t place) except NULL nogil
    cdef Table* listed(self, int64_t place) except NULL nogil
    cdef void* new_notes(self, Table* table, size_t size) except NULL nogil
    cdef void spread(self) noexcept nogil
    cdef void drop_stack(self) noexcept nogil
    cdef int make_room(self) except -1 nogil


cdef inline int64_t first_at_least(
    const uint32_t* sorted, int64_t low, int64_t high, int64_t value
) noexcept nogil:
    cdef int64_t size = high - low, half
    while size > 1:
        half = size >> 1
        low += half if sorted[low + half - 1] < value else 0
        size -= half
    return low + 1 if size > 0 and sorted[low] < value else low
