from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..suffixes._context_tree cimport Node


cdef struct Choice:
    double weight
    int64_t symbol


# A next-token distribution is a stack of layers, with the shortest context at the bottom. Each
# layer lists a subset of the symbols of the layer below. Any other symbol has its probability in
# the layer below, times `weight`.
cdef struct Layer:
    const Node* context  # determines this layer and all below; NULL if no single context does
    double weight
    bint adds  # listed symbols also get the weighted probability from below (interpolation)


cdef class Predictor:
    cdef readonly int64_t symbols  # the largest symbol
    cdef readonly int64_t used  # the context length of the last prediction; -1 for an unknown token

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
