from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ._gap_sequence cimport Sequence, lowest
from ._number_column cimport Numbers


cdef enum:
    TOGETHER = 32  # the number of walks that advance in lockstep
    MEMO_BITS = 12


cdef struct Memo:  # a cache entry that threads share: a half-written one fails its `proof`
    uint64_t value
    uint64_t proof


cdef struct Compact:
    Sequence successors
    Numbers first_rows
    int64_t symbols  # the greatest, plus 1
    int64_t ends  # the number of document ends, whose ranks come before those of the rows
    const uint8_t* positions  # bit-packed: the position of one rank in every 2^spacing
    const uint8_t* ranks  # bit-packed: the rank of one position in every 2^spacing
    int bits
    int spacing  # log2 of the distance between samples
    Memo* symbol_memos
    Memo* position_memos


cdef void rows_with(
    const Compact* part, const uint32_t* query, int64_t length, int64_t* low, int64_t* high
) noexcept nogil
cdef int64_t longest_ending(
    const Compact* part, const uint32_t* end, int64_t most, int64_t* low, int64_t* high
) noexcept nogil
cdef int64_t first_with(
    const Compact* part, int64_t low, int64_t high, int64_t depth, int64_t symbol
) noexcept nogil
cdef int64_t end_of_like(
    const Compact* part, int64_t row, int64_t high, int64_t length
) noexcept nogil
cdef int64_t symbol_in_row(const Compact* part, int64_t row, int64_t depth) noexcept nogil
cdef int64_t rank_after(const Compact* part, int64_t row, int64_t depth) noexcept nogil
cdef int64_t walk_on(const Compact* part, int64_t* rank) noexcept nogil
cdef list read_row(const Compact* part, int64_t row, int64_t most)
cdef int64_t shared_by_rows(const Compact* part, int64_t row, int64_t limit) noexcept nogil
cdef int64_t position_of_row(const Compact* part, int64_t row) noexcept nogil
cdef int64_t symbol_at(const Compact* part, int64_t position) noexcept nogil

cdef int64_t symbol_of(const Compact* part, int64_t rank) noexcept nogil
cdef void step_together(const Compact* part, int64_t* ranks, int64_t count) noexcept nogil
cdef bint is_lost(const Compact* part, int64_t steps) noexcept nogil
cdef int64_t packed_at(const Compact* part, const uint8_t* column, int64_t i) noexcept nogil


cdef inline int64_t sample_of(int64_t rank, int spacing) noexcept nogil:
    """Return the index of a rank's sampled position, or -1 if the rank is not sampled.

    A hash picks one rank in each block of ranks, so that a periodic text cannot avoid them all.
    """
    cdef uint64_t mixed = <uint64_t>(rank >> spacing) * 0x9E3779B97F4A7C15ULL
    mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL
    if rank == 0:
        return 0
    return -1 if lowest(rank, spacing) != mixed >> (64 - spacing) else (rank >> spacing) + 1
