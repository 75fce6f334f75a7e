"""Finding candidate near-duplicates by locality-sensitive hashing of MinHash sketches."""

from libc.stdint cimport int64_t, uint64_t

import numpy as np

from ...support._hashtable cimport extended
from ...support._machine cimport prefetch


cpdef enum:
    RUN = 5  # tokens in a shingle


cdef enum:
    RECENT = 1 << 12

cdef uint64_t FACTOR = 0x9E3779B97F4A7C15ULL  # the base of polynomial hashes of random keys


def shingles_of(const uint64_t[::1] tokens, const int64_t[::1] zeros):
    """Return the hashes of all the shingles, end to end, and each document's bounds among them.

    A document's tokens end at its entry in `zeros`, and the next document's start after that.
    """
    keys, bounds = np.empty(tokens.shape[0], np.uint64), np.zeros(zeros.shape[0] + 1, np.int64)
    cdef uint64_t[::1] cells = keys
    cdef int64_t[::1] ends = bounds
    cdef int64_t document, at, start = 0, size = 0
    cdef uint64_t total, oldest = pow(FACTOR, RUN, 2**64)
    cdef uint64_t mixed[8]
    with nogil:
        for document in range(zeros.shape[0]):
            total = 0  # a rolling polynomial hash of the last tokens
            for at in range(start, zeros[document]):
                mixed[at & 7] = extended(0, tokens[at])
                total = total * FACTOR + mixed[at & 7]
                if at - start >= RUN:
                    total -= oldest * mixed[at - RUN & 7]
                if at - start >= RUN - 1:
                    cells[size], size = extended(0, total), size + 1
            ends[document + 1], start = size, zeros[document] + 1
    return keys[:size], bounds


def band_keys(uint64_t[::1] shingles, const int64_t[::1] bounds, int64_t bands, int64_t rows):
    """Return a hash of each band of each document's sketch, or zeros if it has no shingle.

    The contents of `shingles` are overwritten.
    """
    keys = np.zeros((bounds.shape[0] - 1, bands), np.uint64)
    cdef uint64_t[:, ::1] cells = keys
    cdef uint64_t[::1] values = np.empty(bands * rows + 1, np.uint64)
    cdef uint64_t key
    cdef int64_t document, band, row, count
    with nogil:
        for document in range(cells.shape[0]):
            count = bounds[document + 1] - bounds[document]
            if count:
                sketch(&shingles[bounds[document]], count, &values[0], bands * rows)
                for band in range(bands):
                    key = band
                    for row in range(rows):
                        key = key * FACTOR + values[band * rows + row]
                    cells[document, band] = extended(0, key)
    return keys


cdef void sketch(uint64_t* keys, int64_t count, uint64_t* values, int64_t size) noexcept nogil:
    """Fill `values` by fast similarity sketching (Dahlgaard, Knudsen and Thorup, 2017).

    Two sets agree in a value with probability equal to their Jaccard similarity. Each round puts
    every key in one bin, and the rounds end once no bin is empty, so a long document needs only
    one.
    """
    cdef int64_t i, turn, place, empty
    cdef uint64_t key, factor, none = ~<uint64_t>0
    for i in range(size):
        values[i] = none
    for turn in range(2 * size):
        factor, empty = extended(0, turn) | 1, 0
        for i in range(count):
            key = keys[i] * factor  # the keys are random, so their products' high bits are enough
            place = (key >> 32) * size >> 32 if turn < size else turn - size
            values[place] = min(values[place], <uint64_t>turn << 48 | key >> 16)
        for i in range(size):
            empty += values[i] == none
        if not empty:
            return
        if turn == 0 and count > RECENT:
            count = without_most_repeats(keys, count)


cdef int64_t without_most_repeats(uint64_t* keys, int64_t count) noexcept nogil:
    """Drop most repeated keys. A long document that leaves a bin empty has few distinct ones."""
    cdef uint64_t recent[RECENT]
    cdef int64_t i, kept = 0
    for i in range(RECENT):
        recent[i] = 0
    for i in range(count):
        if recent[keys[i] % RECENT] != keys[i]:
            recent[keys[i] % RECENT] = keys[kept] = keys[i]
            kept += 1
    return kept


def link(const uint64_t[::1] keys, int64_t first, uint64_t[:, ::1] table, int64_t[::1] parents):
    """Union the documents that share a key in one band. `keys` starts at document `first`.

    `table` has a power of two of rows, each a key and its first document. `parents` is a union-find
    forest: 0 for a lone document, and otherwise 1 plus the number of an earlier one or of itself.
    """
    cdef uint64_t slot, mask = table.shape[0] - 1
    cdef int64_t i, one, other
    with nogil:
        for i in range(keys.shape[0]):
            prefetch(&table[keys[min(i + 16, keys.shape[0] - 1)] & mask, 0])
            if not keys[i]:
                continue
            slot = keys[i] & mask
            while table[slot, 0] and table[slot, 0] != keys[i]:
                slot = (slot + 1) & mask
            if table[slot, 0]:
                one, other = root_of(&parents[0], table[slot, 1]), root_of(&parents[0], first + i)
                parents[one] = parents[other] = min(one, other) + 1
            else:
                table[slot, 0], table[slot, 1] = keys[i], first + i


def flatten(int64_t[::1] parents):
    """Point each document directly at the first document of its set."""
    cdef int64_t i
    with nogil:
        for i in range(parents.shape[0]):
            if parents[i]:
                parents[i] = parents[parents[i] - 1]


cdef inline int64_t root_of(int64_t* parents, int64_t document) noexcept nogil:
    while parents[document] and parents[document] != document + 1:
        parents[document] = parents[parents[document] - 1]
        document = parents[document] - 1
    return document
