# The signed count column, stored in two bits a row. For every 64 rows, one word marks the rows that
# start a context, and the next word marks the later rows of a context. A context that fills a whole
# word with later rows is also listed in `large`.

from libc.stdint cimport int64_t, uint64_t

from ..support._machine cimport highest_bit, lowest_bit
from ..support._pages cimport touch
from ._number_column cimport number_at
from ._part cimport SuffixArray


cdef inline uint64_t sign_word(const SuffixArray* sa, int64_t number) noexcept nogil:
    touch(&sa.pages, sa.signs + number)
    return sa.signs[number]


cdef inline int64_t context_around(
    const SuffixArray* sa, int64_t row, int64_t* first
) noexcept nogil:
    """Return the number of rows in this row's context, or 0 if it has none, and set `first`."""
    cdef int64_t word = row >> 6, start = word, end = word, last = sa.count >> 6
    cdef uint64_t so_far = (<uint64_t>2 << (row & 63)) - 1
    cdef uint64_t later = sign_word(sa, 2 * word + 1)
    cdef uint64_t before = ~later & so_far, after = ~later & ~so_far
    if not (sign_word(sa, 2 * word) | later) >> (row & 63) & 1:
        return 0
    if not before and word:
        start, before = word - 1, ~sign_word(sa, 2 * word - 1)
    if not after and word < last:
        end, after = word + 1, ~sign_word(sa, 2 * word + 3)
    if not (before and after):
        return large_context(sa, row, first)
    first[0] = 64 * start + highest_bit(before)
    return min(64 * end + lowest_bit(after), sa.count) - first[0]


cdef inline int64_t large_context(
    const SuffixArray* sa, int64_t row, int64_t* first
) noexcept nogil:
    cdef int64_t low = 0, high = sa.large.count // 2, middle
    while low < high:
        middle = (low + high) >> 1
        if number_at(&sa.large, 2 * middle) <= row:
            low = middle + 1
        else:
            high = middle
    if not low:
        return 0
    first[0] = number_at(&sa.large, 2 * low - 2)
    return min(number_at(&sa.large, 2 * low - 1), sa.count - first[0])


cdef inline int64_t signed_count(const SuffixArray* sa, int64_t row) noexcept nogil:
    cdef int64_t first = row, size = context_around(sa, row, &first)
    return size if first == row else first - row
