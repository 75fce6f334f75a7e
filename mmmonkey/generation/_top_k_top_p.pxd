cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..support._stable_sort cimport Weighted
from ..models._predictor cimport Choice
from ..models._next_tables cimport Table, Tables


cdef struct Subset:  # some of a table's entries, likeliest first
    int64_t size
    uint32_t* ranks  # NULL if the subset is the whole table
    double* tails  # the total weight from each entry onward, relative to that entry's own


cdef struct Ranking:  # stored in a table's `notes`
    Subset all
    Subset covered  # the entries of the table below that this one lists again
    double* probabilities  # by rank
    uint32_t* symbols  # by rank
    uint32_t* ranks  # the rank of each of the table's entries


cdef struct Shelf:  # the candidates that one layer offers at one position of a text
    const Ranking* ranking
    double scale
    Subset covered
    Subset barred
    int64_t first  # it offers the ranks from `first`...
    int64_t stop  # ...up to `stop`, except those that are covered or barred


@cython.final
cdef class TopSampler:
    cdef Tables tables
    cdef double power, top_p, greatest
    cdef int64_t top_k
    cdef Shelf* shelves
    cdef int64_t count, capacity
    cdef Weighted* sorted
    cdef uint32_t* barred_ranks
    cdef double* barred_tails
    cdef object buffers

    cdef int64_t draw(self, const Choice* barred, int64_t size, uint64_t* state) except -2 nogil
    cdef const Ranking* ranking_of(self, int64_t place) except NULL nogil
    cdef void fill_tails(self, Subset* some, const double* probabilities) noexcept nogil
    cdef int set_shelves(self) except -1 nogil
    cdef void bar(self, const Choice* barred, int64_t size) noexcept nogil
    cdef void drop_empty_shelves(self) noexcept nogil
    cdef void cut(self, double most, bint by_weight) noexcept nogil
    cdef double ahead_of(self, const Shelf* own, int64_t rank, bint by_weight) noexcept nogil
    cdef double offered(self, const Shelf* shelf, int64_t stop, bint by_weight) noexcept nogil
    cdef double left(
        self, const Shelf* shelf, const Subset* some, int64_t rank, bint by_weight
    ) noexcept nogil
    cdef double enclosed(self, const Shelf* shelf, int64_t rank) noexcept nogil
    cdef int64_t pick(self, uint64_t* state) noexcept nogil
    cdef double tempered(self, double ratio) noexcept nogil
