cimport cython
from libc.stdint cimport int64_t, uint32_t

from ...support._stable_sort cimport Weighted
from .._part cimport SuffixArray


cdef enum:
    LEVELS = 12  # lengths of seed


cdef struct Piece:  # of a text
    int64_t start
    int64_t length
    int64_t count  # in the corpus
    int64_t low  # its first row in the part that was searched last


cdef void count_pieces(
    const SuffixArray* sa, const uint32_t* text, Piece* pieces, int64_t size
) noexcept nogil


@cython.final
cdef class Seeds:
    cdef Piece* pieces  # in the order of the text
    cdef int64_t size
    cdef int64_t length, levels
    cdef double* costs  # for each start, the count of the piece of each level
    cdef double* profits
    cdef Weighted* ranked
    cdef int64_t room

    cdef int choose(
        self, const SuffixArray* parts, int64_t count, const uint32_t* text, int64_t length,
        int64_t wanted
    ) except -1 nogil
    cdef bint count_level(
        self, const SuffixArray* parts, int64_t count, const uint32_t* text
    ) noexcept nogil
    cdef int64_t pack(self, double reward) noexcept nogil
    cdef void keep_rarest(self, int64_t wanted) noexcept nogil
