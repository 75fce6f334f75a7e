cimport cython
from libc.stdint cimport int64_t
from libc.time cimport time_t

from ..suffixes._batched_children cimport Narrowing
from ..suffixes._context_tree cimport Nodes
from ._context_trie cimport Lookup
from ._kneser_ney cimport Level, Smoothed, Smoothing


cdef enum:
    START = -2  # the symbol of a step that starts a document
    NOTHING = 0  # the root step, for the empty context


cdef struct Step:
    int64_t symbol
    int64_t before  # the number of the preceding step
    double probability
    int64_t used  # the context length used, as in `Predictor.used`
    double weight  # the backoff weight of the longest context that ends with this step
    int64_t depth  # `Chain.depth` after this step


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
    cdef void* busy  # scratch space for pointers to lanes or lookups

    cdef void* allocate(self, int64_t size) except NULL
    cdef int work_out(self) except -1 nogil
    cdef void place_starts(self) noexcept nogil
    cdef void find_grams(self, int64_t place, int64_t count) noexcept nogil
    cdef void take_in(self, int64_t number, int64_t place) noexcept nogil

    cdef inline int64_t add(self, int64_t symbol, int64_t before) noexcept nogil:
        """Append a step and return its number. The caller must ensure that there is room."""
        self.each[self.size].symbol, self.each[self.size].before = symbol, before
        self.size += 1
        return self.size - 1

    cdef inline void clear(self) noexcept nogil:
        self.size = NOTHING + 1

    cdef inline const Level* context_at(self, int64_t number, int64_t place) noexcept nogil:
        return self.contexts + number if place else self.root
