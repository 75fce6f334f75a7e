"""Fingerprints of 126 bits, and a hash table of the first document that had each."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

import numpy as np

from ...support._hashtable cimport extended, key_of_bytes
from ...support._machine cimport load64, prefetch


def fingerprints(
    const uint8_t[::1] text, const int64_t[::1] starts, const int64_t[::1] ends, seeds
):
    """Hash each span to a row of two keys, neither of which is 0."""
    keys = np.empty((starts.shape[0], 2), np.uint64)
    cdef uint64_t[:, ::1] cells = keys
    cdef uint64_t one, other, first_seed = seeds[0], second_seed = seeds[1]
    cdef int64_t span, at
    with nogil:
        for span in range(starts.shape[0]):
            one, other, at = first_seed, second_seed, starts[span]
            while at + 8 <= ends[span]:  # interleaved, two hashes take the time of one
                one = extended(one, load64(&text[at]))
                other = extended(other, load64(&text[at]))
                at += 8
            cells[span, 0] = key_of_bytes(one, &text[0] + at, ends[span] - at, False)
            cells[span, 1] = key_of_bytes(other, &text[0] + at, ends[span] - at, False)
    return keys


def first_with(uint64_t[:, ::1] table, const uint64_t[:, ::1] rows):
    """Look up rows of two keys and a number, and return the first number with the same keys.

    New keys are inserted in `table`, which holds such rows. Its length must be a power of two, and
    it must never fill up. Rows of zeros are skipped.
    """
    firsts = np.zeros(rows.shape[0], np.int64)
    cdef int64_t[::1] cells = firsts
    cdef uint64_t slot, mask = table.shape[0] - 1
    cdef int64_t i
    with nogil:
        for i in range(rows.shape[0]):
            prefetch(&table[rows[min(i + 8, rows.shape[0] - 1), 0] & mask, 0])
            if not rows[i, 0]:
                continue
            slot = rows[i, 0] & mask
            while table[slot, 0] and (table[slot, 0] != rows[i, 0] or table[slot, 1] != rows[i, 1]):
                slot = (slot + 1) & mask
            if not table[slot, 0]:
                table[slot, 0], table[slot, 1], table[slot, 2] = rows[i, 0], rows[i, 1], rows[i, 2]
            cells[i] = table[slot, 2]
    return firsts
