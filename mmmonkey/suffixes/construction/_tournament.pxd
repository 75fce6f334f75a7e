from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from .._long_match_cache cimport LongMatchCache
from ._build_tokens cimport Tokens


cdef enum:
    BATCH = 16  # rows of a run whose text is prefetched together, one batch before it is read


cdef struct Cursor:
    int64_t position  # of the row that is in the tree
    uint32_t taken  # rows already taken from this batch
    uint64_t codes[BATCH]
    int64_t positions[BATCH]
    int64_t coming  # rows in the next batch
    int64_t coming_lcps[BATCH]
    int64_t coming_positions[BATCH]
    const uint8_t* rows  # the rows after the next batch
    int64_t remaining
    const uint32_t* long_lcps
    int64_t origin
    int width


cdef struct Layout:  # a code holds, from the top, the LCP's complement, the token and the run
    int lcp_shift
    int token_shift
    uint32_t greatest_token  # greater tokens are clamped to this, and so tie
    uint64_t run_mask


cdef class Runs:
    cdef Tokens tokens
    cdef Layout layout
    cdef Cursor* cursors
    cdef Py_ssize_t count
    cdef object arrays


cdef class RowSource:
    cdef Tokens tokens

    cdef void take(self, int64_t* positions, int64_t* lcps, int64_t count) noexcept nogil


cdef class Tournament(RowSource):
    cdef Runs runs
    cdef LongMatchCache duplicates
    cdef Layout layout
    cdef Cursor* cursors
    cdef uint64_t[::1] losers
    cdef uint64_t winner
    cdef object memory

    cdef void take(self, int64_t* positions, int64_t* lcps, int64_t count) noexcept nogil
    cdef uint64_t play_below(self, Py_ssize_t node) noexcept nogil
    cdef uint64_t break_tie(self, uint64_t code, uint64_t* loser) noexcept nogil
    cdef inline uint64_t code(self, uint64_t lcp, uint32_t after, uint64_t run) noexcept nogil
    cdef inline uint64_t advance(self, uint64_t run) noexcept nogil
    cdef void code_batch(self, Cursor* cursor, uint64_t run) noexcept nogil
    cdef void ask_for_batch(self, Cursor* cursor) noexcept nogil
