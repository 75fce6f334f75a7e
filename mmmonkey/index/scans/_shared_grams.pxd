cimport cython
from libc.stdint cimport int64_t, uint32_t

from ...suffixes._part cimport Parts
from ...suffixes.alignment._seeds cimport Piece
from ...support._hashtable cimport CountTable
from ...support._stable_sort cimport Weighted


cdef enum:
    MOST = 16  # the occurrences of an n-gram that is rare, and the sources of one token


@cython.final
cdef class SharedGrams:
    cdef Parts parts
    cdef const int64_t[::1] offsets  # of the parts in the corpus
    cdef int64_t short, long, stride
    cdef CountTable known  # the frequent n-grams met so far, each with 1 + its first position
    cdef Piece* pieces
    cdef uint32_t* own
    cdef Weighted* hits  # each is an n-gram's position in the corpus, and its place in the text
    cdef int64_t size, room

    cdef int collect(self, const uint32_t* text, int64_t length, int64_t before) except -1 nogil
    cdef int64_t look_up(
        self, const uint32_t* text, int64_t origin, int64_t* starts, int64_t count, int64_t gram,
        int64_t before
    ) except -1 nogil
    cdef void search(self, const uint32_t* text, int64_t count) noexcept nogil
    cdef int64_t total_of(self, int64_t number) noexcept nogil
    cdef int add_all(self, int64_t number, int64_t place, int64_t before) except -1 nogil
    cdef int64_t first_of(self, int64_t number) noexcept nogil
    cdef int add(self, int64_t position, int64_t place, int64_t before) except -1 nogil
