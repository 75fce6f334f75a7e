"""Finding the lines or the paragraphs of documents."""

from libc.stdint cimport int64_t, uint8_t

import numpy as np


def passages_of(
    const uint8_t[::1] text, const int64_t[::1] starts, const int64_t[::1] ends, bint paragraphs
):
    """Return a row for each line or paragraph that is not blank, excluding its line end.

    The row holds its span's index, its start, the start and end of its non-blank text, and its end.
    """
    table = np.empty((text.shape[0] // 2 + starts.shape[0] + 1, 5), np.int64)
    cdef int64_t[:, ::1] rows = table
    cdef int64_t span, start, end, ink, after_ink, count = 0
    cdef bint goes_on
    with nogil:
        for span in range(starts.shape[0]):
            start, goes_on = starts[span], False
            while start < ends[span]:
                end = ink = start
                while end < ends[span] and text[end] != b"\n" and text[end] != b"\r":
                    end += 1
                while ink < end and text[ink] in b" \t\v\f":
                    ink += 1
                after_ink = end
                while after_ink > ink and text[after_ink - 1] in b" \t\v\f":
                    after_ink -= 1
                if ink < end:
                    if not goes_on:
                        rows[count, 0], rows[count, 1], rows[count, 2] = span, start, ink
                        count += 1
                    rows[count - 1, 3], rows[count - 1, 4] = after_ink, end
                goes_on, start = paragraphs and ink < end, end + 1
                start += start < ends[span] and text[end] == b"\r" and text[start] == b"\n"
    return table[:count].copy()
