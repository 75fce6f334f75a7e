from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..suffixes._context_tree cimport Node


cdef struct Choice:
    double weight
    int64_t symbol


# What can come next is a stack of layers, the shortest context's first. Each lists only symbols
# that the one below lists too. It leaves the others as they are there, times its `weight`.
cdef struct Layer:
    const Node* context  # which settles it and all below; NULL if no one context does
    double weight
    bint adds  # the symbols that it lists get that too, besides their own shares


cdef class Predictor:
    cdef readonly int64_t symbols  # the greatest
    cdef readonly int64_t used  # tokens of context behind the last probability; -1 if unknown

    cdef void begin(self, bint at_start) noexcept nogil
    cdef double read(self, const uint32_t* token) noexcept nogil
    cdef double ending(self) noexcept nogil
    cdef int64_t context_length(self) noexcept nogil
    cdef double unknown(self) noexcept nogil
    cdef int64_t layers(self) noexcept nogil
    cdef Layer layer(self, int64_t place) noexcept nogil
    cdef int64_t list_shares(self, int64_t place, Choice* shares) except -1 nogil
    cdef int64_t draw(self, uint64_t* state) noexcept nogil
    cdef int confirm_files(self) except -1
    cdef int read_all(self, const uint32_t* text, int64_t length, bint at_start) except -1 nogil
