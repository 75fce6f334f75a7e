"""Parsing a decompressed frame of document labels."""

from libc.stdint cimport int64_t
from libc.string cimport memchr

import numpy as np


def split_labels(bytes frame not None):
    """Return each line's document number, as an array, and its label, as a list."""
    documents, labels = np.zeros(frame.count(b"\n"), np.int64), []
    cdef int64_t[::1] cells = documents
    cdef const char* at = frame
    cdef const char* stop = at + len(frame)
    cdef const char* end
    cdef int64_t line
    for line in range(cells.shape[0]):
        end = <const char*>memchr(at, b"\n", stop - at)
        while b"0" <= at[0] <= b"9":
            cells[line], at = 10 * cells[line] + at[0] - 48, at + 1
        if at[0] != b" " or cells[line] < (cells[line - 1] if line else 0):
            raise ValueError("a label has no document")
        labels.append(at[1 : end - at])
        at = end + 1
    if not labels:
        raise ValueError("a frame has no label")
    return documents, labels
