# Matching a word against a shape: a wildcard pattern such as `un*able`.

from libc.stdint cimport int64_t, uint8_t, uint32_t

from ._utf8 cimport read_character


cdef enum:
    CASES = 4  # the most case variants that any letter has
    ANY_RUN = 0x1BC00  # as in pattern_parser.py
    ANY_ONE = 0x1BC01


cdef struct Sign:  # one element of a shape: a letter's allowed case variants, or a wildcard
    uint32_t points[CASES]


cdef inline bint fits(const Sign* sign, uint32_t point) noexcept nogil:
    cdef bint found = sign.points[0] == ANY_ONE
    cdef int i
    for i in range(CASES):
        found |= sign.points[i] == point
    return found


cdef inline bint has_shape(
    const uint8_t* word, int64_t length, const Sign* signs, int64_t size
) noexcept nogil:
    """Match a word against a shape. Only the last `*` backtracks, so no shape is slow."""
    cdef int64_t at = 0, sign = 0, after_run = -1, run_end = 0
    # If the shape ends in a letter, testing that first rejects most words.
    if size and length > 0 and word[length - 1] < 0x80 and signs[size - 1].points[0] != ANY_RUN:
        if not fits(signs + size - 1, word[length - 1]):
            return False
    while at < length:
        if sign < size and signs[sign].points[0] == ANY_RUN:
            sign += 1
            after_run, run_end = sign, at
            if sign == size:
                return True
        elif sign < size and fits(signs + sign, read_character(word, &at, length)):
            sign += 1
        elif after_run < 0:
            return False
        else:
            read_character(word, &run_end, length)
            sign, at = after_run, run_end
    while sign < size and signs[sign].points[0] == ANY_RUN:
        sign += 1
    return sign == size
