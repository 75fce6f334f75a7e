from libc.stdint cimport int64_t

from ._long_match_cache cimport LongMatchCache
from ._part cimport Parts, SuffixArray, common_length, common_token_at


cdef struct Run:  # rows of one part that are equal up to the merge's depth
    int64_t part
    int64_t row
    int64_t size
    int64_t lcp  # with the previous run
    int64_t position  # of its first row


cdef struct Head:
    int64_t row
    int64_t end  # of its run
    int64_t lcp_at_end
    int64_t stop
    int64_t offset  # of its part in the concatenated text, which the cache of long matches indexes
    int64_t position


cdef struct Player:
    int64_t part
    int64_t lcp  # with the row that last beat it, or -1 if its part has no rows left


cdef class MergedRows:
    cdef Parts parts
    cdef int64_t depth
    cdef Head* heads
    cdef Player* losers
    cdef Player winner
    cdef object buffer
    cdef LongMatchCache duplicates  # None if the depth is too small to need it

    cdef bint pop(self, Run* run) noexcept nogil
    cdef Player advance(self, int64_t part) noexcept nogil
    cdef Player play(self, Player contender, Player* holder) noexcept nogil
    cdef Player start(self, int64_t node) noexcept nogil
    cdef int64_t lcp_above(self, int64_t part, int64_t row) noexcept nogil
    cdef int compare(
        self, int64_t left, int64_t a, int64_t right, int64_t b, int64_t* length
    ) noexcept nogil


cdef inline int compare_texts(
    const SuffixArray* left,
    int64_t a,
    const SuffixArray* right,
    int64_t b,
    int64_t* length,
    int64_t depth,
) noexcept nogil:
    """Compare two suffixes up to `depth` tokens, and raise `length` to their LCP."""
    cdef int64_t i = length[0], x = 0, y = 0
    if left.documents == right.documents and depth > 32 and not left.compact:  # 8 bytes a step
        if left.origin <= right.origin:
            i = common_length(left, a, b + right.origin - left.origin, i, depth)
        else:
            i = common_length(right, a + left.origin - right.origin, b, i, depth)
    while i < depth:
        x, y = common_token_at(left, a + i), common_token_at(right, b + i)
        if x != y or x == 0 or a + i >= left.length:
            break
        i += 1
    length[0] = i
    return compare_numbers(x, y)


cdef inline int compare_numbers(int64_t x, int64_t y) noexcept nogil:
    """-1, 0 or 1, as `x` is less than, equal to or greater than `y`, without a branch."""
    return (x > y) - (x < y)


cdef inline bint sorts_first(int side, int64_t part, int64_t other) noexcept nogil:
    """Return whether a row whose comparison gave `side` sorts first. The lower part wins a tie."""
    return (side < 0) | ((side == 0) & (part < other))
