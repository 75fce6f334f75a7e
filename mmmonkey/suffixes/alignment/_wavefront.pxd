cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from .._part cimport SuffixArray, common_token_at


cdef struct Strip:  # tokens to read in either direction, from an array or else from a part
    const uint32_t* tokens
    const SuffixArray* sa
    int64_t first
    int step
    int64_t size


cdef struct Reach:  # how much of two strips has been aligned, and with how many edits
    int64_t a
    int64_t b
    int64_t edits


cdef struct Wave:
    int64_t low  # its first diagonal
    int64_t high  # its last
    int64_t middle  # where diagonal 0 is, or would be, in `cells`


@cython.final
cdef class Wavefront:
    cdef Strip a, b
    cdef int64_t edits
    cdef Wave wave
    cdef Wave* earlier
    cdef int32_t* cells
    cdef int64_t used, cells_room, earlier_room

    cdef int64_t longest_within(self, Strip a, Strip b, int64_t edits) except -1 nogil
    cdef int extend(
        self, Strip a, Strip b, double similarity, double drop, Reach* reach
    ) except -1 nogil
    cdef int64_t align(self, Strip a, Strip b, uint8_t* kept_a, uint8_t* kept_b) except -1 nogil

    cdef int begin(self, Strip a, Strip b) except -1 nogil
    cdef int advance(self, bint remembers) except -1 nogil
    cdef int64_t entry(self, Wave before, int64_t diagonal, int64_t* source) noexcept nogil
    cdef int64_t slide(self, int64_t i, int64_t diagonal) noexcept nogil
    cdef void trace(self, int64_t diagonal, uint8_t* kept_a, uint8_t* kept_b) noexcept nogil


cdef inline Strip in_array(
    const uint32_t* tokens, int64_t edge, int step, int64_t size
) noexcept nogil:
    """Read rightward from the edge, or leftward from just before it if `step` is -1."""
    return Strip(tokens, NULL, edge - (step < 0), step, size)


cdef inline Strip in_part(
    const SuffixArray* sa, int64_t edge, int step, int64_t size
) noexcept nogil:
    return Strip(NULL, sa, edge - (step < 0), step, size)


cdef inline uint32_t token_in(const Strip* strip, int64_t i) noexcept nogil:
    i = strip.first + strip.step * i
    return common_token_at(strip.sa, i) if strip.sa else strip.tokens[i]
