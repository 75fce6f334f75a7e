from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t


cdef struct Tail:  # a token's text, or a suffix of it that starts where a hit may start
    const uint8_t* text
    uint32_t length
    uint32_t token


cdef class TokenTexts:
    cdef const uint8_t[::1] text, edges
    cdef const int64_t[::1] bounds
    cdef object buffer
    cdef Tail* heads  # whole tokens, sorted
    cdef Tail* tails  # whole tokens and their suffixes, sorted
    cdef int64_t head_count, tail_count

    cdef inline int64_t length(self, uint64_t token) noexcept nogil
