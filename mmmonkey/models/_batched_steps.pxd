cimport cython
from libc.stdint cimport int64_t
from libc.time cimport time_t

from ..suffixes._batched_children cimport Narrowing
from ..suffixes._context_tree cimport Nodes
from ._context_trie cimport Lookup
from ._kneser_ney cimport Level, Smoothed, Smoothing


cdef enum:
    START = -2  # of a document, as a step's symbol
    NOTHING = 0  # the step that all others go back to


cdef struct Step:
    int64_t symbol
    int64_t before  # the step that it follows
    double probability
    int64_t used  # as a predictor's
    double weight  # of the longest context that ends with it
    int64_t depth  # as a chain's, after it


@cython.final
cdef class BatchedSteps:
    cdef Smoothing model
    cdef Smoothed start
    cdef Nodes nodes
    cdef list buffers
    cdef int64_t size, capacity
    cdef time_t heard
    cdef Step* each
    cdef Level* contexts
    cdef Level* grams
    cdef Level* root
    cdef int64_t* active
    cdef int64_t* sought
    cdef Narrowing* lanes
    cdef Lookup* lookups
    cdef void* busy  # pointers to either

    cdef void* allocate(self, int64_t size) except NULL
    cdef int work_out(self) except -1 nogil
    cdef void place_starts(self) noexcept nogil
    cdef void find_grams(self, int64_t place, int64_t count) noexcept nogil
    cdef void take_in(self, int64_t number, int64_t place) noexcept nogil

    cdef inline int64_t add(self, int64_t symbol, int64_t before) noexcept nogil:
        """Gives the new step's number. There must be room."""
        self.each[self.size].symbol, self.each[self.size].before = symbol, before
        self.size += 1
        return self.size - 1

    cdef inline void clear(self) noexcept nogil:
        self.size = NOTHING + 1

    cdef inline const Level* context_at(self, int64_t number, int64_t place) noexcept nogil:
        return self.contexts + number if place else self.root
