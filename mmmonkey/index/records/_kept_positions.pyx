"""Operations on the bit vectors that say which of a corpus's positions are kept or repeated.

A *mark* is set where a repeated sequence of `length` tokens starts, and *covers* that sequence.
Documents are given as their `starts` and `stops`. A stop is just after the document's final 0.
"""

from libc.stdint cimport int64_t, uint64_t

import numpy as np

from ...support._bits cimport bits_in, clear_bits, next_bit


def clear(uint64_t[::1] kept, const int64_t[::1] starts, const int64_t[::1] stops):
    cdef int64_t i
    with nogil:
        for i in range(starts.shape[0]):
            clear_bits(&kept[0], starts[i], stops[i])


def covered(
    const uint64_t[::1] marks, int64_t length, const int64_t[::1] starts, const int64_t[::1] stops
):
    """Return a row for each covered span: its document's index in `starts`, its start and end."""
    cdef int64_t i, start, last, count = 0, most = 0
    for i in range(starts.shape[0]):
        most += (stops[i] - starts[i]) // (length + 1) + 1
    table = np.empty((most, 3), np.int64)
    cdef int64_t[:, ::1] rows = table
    with nogil:
        for i in range(starts.shape[0]):
            last = stops[i] - 1
            start = next_bit(&marks[0], starts[i], last, True)
            while start < last:
                rows[count, 0], rows[count, 1] = i, start
                rows[count, 2] = covered_to(&marks[0], length, start, last)
                start, count = next_bit(&marks[0], rows[count, 2], last, True), count + 1
    return table[:count].copy()


cdef inline int64_t covered_to(
    const uint64_t* marks, int64_t length, int64_t mark, int64_t last
) noexcept nogil:
    """Return the end of the covered span that begins at a mark."""
    cdef int64_t end
    while True:
        mark = next_bit(marks, mark, last, False)
        end = min(mark - 1 + length, last)
        mark = next_bit(marks, mark, min(end + 1, last), True)
        if mark >= min(end + 1, last):
            return end


def fill_sieve(const uint64_t[::1] kept, uint64_t[:, ::1] sieve):
    """Fill a rank table: each word of the bit vector, with the number of set bits before it."""
    cdef uint64_t before = 0
    cdef int64_t i
    with nogil:
        for i in range(kept.shape[0]):
            sieve[i, 0], sieve[i, 1], before = kept[i], before, before + bits_in(kept[i])
