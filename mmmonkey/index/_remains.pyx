"""Work on the bits that say which of a corpus's positions are kept.

A *mark* stands where a repeated run of `length` tokens starts, and *covers* that run.
Documents come as their `starts`, and their `stops`, which are after their 0s.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

import numpy as np

from ..suffixes._part cimport Part, SuffixArray, token_at
from ..support._bits cimport after_last_bit, bits_in, clear_bits, next_bit
from ..support._pages cimport confirm


cpdef enum Kind:  # of a symbol
    INSIDE = 1  # it starts with a continuation byte of UTF-8
    BLANK = 2  # it would not make a document


def clear(uint64_t[::1] kept, const int64_t[::1] starts, const int64_t[::1] stops):
    cdef int64_t i
    with nogil:
        for i in range(starts.shape[0]):
            clear_bits(&kept[0], starts[i], stops[i])


def coverage(
    const uint64_t[::1] marks, int64_t length, const int64_t[::1] starts, const int64_t[::1] stops
):
    """For each document: its covered tokens, and the middle mark of the longest stretch of them."""
    table = np.zeros((2, starts.shape[0]), np.int64)
    cdef int64_t[:, ::1] cells = table
    cdef int64_t i, start, end, last, longest
    with nogil:
        for i in range(starts.shape[0]):
            last, longest = stops[i] - 1, 0
            start = next_bit(&marks[0], starts[i], last, True)
            while start < last:
                end = covered_to(&marks[0], length, start, last)
                cells[0, i] += end - start
                if end - start > longest:
                    longest = end - start
                    cells[1, i] = after_last_bit(&marks[0], start + 1, (start + end) // 2 + 1) - 1
                start = next_bit(&marks[0], end, last, True)
    return table


cdef inline int64_t covered_to(
    const uint64_t* marks, int64_t length, int64_t mark, int64_t last
) noexcept nogil:
    """The end of the covered stretch that begins at a mark."""
    cdef int64_t end
    while True:
        mark = next_bit(marks, mark, last, False)
        end = min(mark - 1 + length, last)
        mark = next_bit(marks, mark, min(end + 1, last), True)
        if mark >= min(end + 1, last):
            return end


def cut(
    uint64_t[::1] kept,
    uint64_t[::1] marks,
    int64_t length,
    const int64_t[::1] starts,
    const int64_t[::1] stops,
    Part file not None,
    int64_t offset,
    const uint8_t[::1] kinds,
):
    """Clear the covered tokens, but for those that share a character with a kept one.

    Only the first mark of each covered stretch stays. Gives the tokens that each document loses:
    all of them if only blanks would be left. `file` is a part that begins at the position `offset`.
    """
    lost = np.zeros(starts.shape[0], np.int64)
    cdef int64_t[::1] cells = lost
    cdef int64_t i, start, end, last, low, high
    cdef Text text = Text(&file.sa, offset, &kinds[0], kinds.shape[0] - 1)
    with nogil:
        for i in range(starts.shape[0]):
            last = stops[i] - 1
            start = next_bit(&marks[0], starts[i], last, True)
            while start < last:
                end = covered_to(&marks[0], length, start, last)
                clear_bits(&marks[0], start + 1, end)
                low, high = start, end
                while starts[i] < low < high and kind_at(&text, low) & INSIDE:
                    low += 1
                while low < high < last and kind_at(&text, high) & INSIDE:
                    high -= 1
                clear_bits(&kept[0], low, high)
                cells[i] += high - low
                start = next_bit(&marks[0], end, last, True)
            if cells[i]:
                start = next_bit(&kept[0], starts[i], last, True)
                while start < last and kind_at(&text, start) & BLANK:
                    start = next_bit(&kept[0], start + 1, last, True)
                if start == last:
                    cells[i] = last - starts[i]
    confirm(&file.sa.pages)
    return lost


cdef struct Text:
    const SuffixArray* sa
    int64_t offset
    const uint8_t* kinds
    int64_t greatest


cdef inline uint8_t kind_at(const Text* text, int64_t position) noexcept nogil:
    return text.kinds[min(<int64_t>token_at(text.sa, position - text.offset), text.greatest)]


def kept_runs(
    const uint64_t[::1] kept,
    const int64_t[::1] starts,
    const int64_t[::1] stops,
    int64_t start,
    int64_t stop,
):
    """Each run of kept positions between `start` and `stop`, in the documents that lie there.

    Its row has its document's number among those, first position and 0; then where the cut before
    it starts, which is at its own start if there is none; and its start and stop.
    """
    table = np.empty((starts.shape[0] + (stop - start) // 2 + 1, 6), np.int64)
    cdef int64_t[:, ::1] cells = table
    cdef int64_t i, at, end, count = 0
    with nogil:
        for i in range(starts.shape[0]):
            end = min(stops[i], stop)
            at = next_bit(&kept[0], max(starts[i], start), end, True)
            while at < end:
                cells[count, 0], cells[count, 1], cells[count, 2] = i, starts[i], stops[i] - 1
                cells[count, 3], cells[count, 4] = after_last_bit(&kept[0], starts[i], at), at
                at = cells[count, 5] = next_bit(&kept[0], at, end, False)
                at, count = next_bit(&kept[0], at, end, True), count + 1
    return table[:count].copy()


def fill_sieve(const uint64_t[::1] kept, uint64_t[:, ::1] sieve):
    """Each word of bits, with the number of set bits before it."""
    cdef uint64_t before = 0
    cdef int64_t i
    with nogil:
        for i in range(kept.shape[0]):
            sieve[i, 0], sieve[i, 1], before = kept[i], before, before + bits_in(kept[i])
