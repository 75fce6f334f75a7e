from libc.stdint cimport int64_t, uint32_t, uint64_t


cdef enum:
    SHORT_MATCH = 48  # most matches are shorter, and comparing them again is faster than a look-up
    MEANWHILE = 16  # tokens that can be compared while the cache's entries are fetched


cdef struct Match:  # the common prefix of two suffixes
    int64_t length
    uint32_t earlier_token  # the token after it in the suffix with the lower position
    uint32_t later_token


cdef struct Duplicate:  # the text at `start` recurs `distance` later
    int64_t distance
    int64_t start
    Match match


cdef class LongMatchCache:
    cdef Duplicate* table
    cdef uint64_t slots
    cdef object memory
    cdef int64_t widest_step
    cdef readonly int64_t compared

    cdef void fetch(self, int64_t distance, int64_t position) noexcept nogil
    cdef Duplicate nearest(self, int64_t distance, int64_t position) noexcept nogil
    cdef void remember(self, Duplicate duplicate, int64_t known) noexcept nogil
    cdef Duplicate* slot(self, int64_t distance, int64_t point) noexcept nogil


cdef inline Match match_from(Duplicate duplicate, int64_t position) noexcept nogil:
    duplicate.match.length -= position - duplicate.start
    return duplicate.match
