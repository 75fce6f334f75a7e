"""Turning sorted positions into a run: computing LCPs, ordering equal texts, packing rows."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport qsort

import numpy as np

from ...support._machine cimport load32, load64, prefetch, store64
from ._build_tokens cimport Tokens, address, extend_match, token, tokens_of


cdef enum:
    AHEAD = 24
    FEW = 24  # up to this many rows, insertion sort is faster


ctypedef fused position_t:
    uint32_t
    uint64_t


def measure_lcps(text, int64_t start, int64_t stop, const uint32_t[::1] positions not None):
    """Return the marked LCP of the row of each position from `start` to `stop`.

    This is the permuted LCP array, by Kärkkäinen, Manzini and Puglisi's Φ algorithm (2009): from
    one position to the next, the LCP falls by at most 1, so no comparison starts over.
    """
    cdef Tokens tokens = tokens_of(text[start:])
    cdef uint32_t span = stop - start, above = span
    lcps = np.full(span + 1 + AHEAD, span, np.uint32)
    cdef uint32_t[::1] cells = lcps
    cdef int64_t row, position, last = positions.shape[0] - 1
    cdef int64_t half = (span + 1) // 2, length = 0, later_length = 0
    with nogil:
        for row in range(last + 1):
            prefetch(&cells[positions[min(row + AHEAD, last)]])
            cells[positions[row]] = above
            above = positions[row]
        # Each step depends on the last, so interleaving two halves is faster than a single pass.
        for position in range(half):
            length = measure(&tokens, &cells[0], span, position, length)
            later_length = measure(&tokens, &cells[0], span, half + position, later_length)
    return lcps[:span]


cdef inline int64_t measure(
    const Tokens* tokens, uint32_t* cells, int64_t span, int64_t position, int64_t length
) noexcept nogil:
    """Replace the cell's position by the marked LCP. Return a lower bound for the next LCP."""
    cdef int64_t above = cells[position]
    prefetch(address(tokens, cells[position + AHEAD] + length))
    if above == span:  # the first row, or a document's end
        cells[position] = 0
        return 0
    length = extend_match(tokens, position, above, length, tokens.length)
    cells[position] = marked_lcp(length, token(tokens, position + length) == 0)
    # The position after the stretch's last has no row here, so it implies no lower bound.
    return max(length - 1, 0) if above + 1 < span else 0


def gather(const uint32_t[::1] values not None, const uint32_t[::1] places not None):
    """Act like `numpy.take`, without making a 64-bit copy of the indices."""
    gathered = np.empty(places.shape[0], np.uint32)
    cdef uint32_t[::1] cells = gathered
    cdef int64_t i, last = places.shape[0] - 1
    with nogil:
        for i in range(last + 1):
            prefetch(&values[places[min(i + 2 * AHEAD, last)]])
            cells[i] = values[places[i]]
    return gathered


def pack_rows(position_t[::1] positions not None, uint32_t[::1] lcps not None, int width):
    """Return the packed rows and the long LCPs, which overwrite the marked ones in `lcps`.

    Rows of equal text are first put in the order of their positions.
    """
    cdef int64_t count = positions.shape[0], row, first = 0, longs = 0
    rows = np.zeros(count * width + 8, np.uint8)
    cdef uint8_t[::1] cells = rows
    cdef uint32_t lcp
    with nogil:
        for row in range(1, count + 1):
            if row == count or not lcps[row] & 1:
                if row - first > 1:
                    sort(&positions[first], row - first)
                first = row
        for row in range(count):
            lcp = lcps[row] >> 1
            store64(&cells[row * width], <uint64_t>positions[row] << 8 | min(lcp, <uint32_t>LONG))
            lcps[longs] = lcp
            longs += lcp >= LONG
    return rows[: count * width], np.asarray(lcps)[:longs]


cdef inline void sort(position_t* values, int64_t count) noexcept nogil:
    cdef int64_t i, at
    cdef position_t value
    if count > FEW:
        qsort(values, count, sizeof(position_t), &compare64 if sizeof(value) == 8 else &compare32)
        return
    for i in range(1, count):
        value, at = values[i], i
        while at and values[at - 1] > value:
            values[at] = values[at - 1]
            at -= 1
        values[at] = value


cdef int compare32(const void* a, const void* b) noexcept nogil:
    return (load32(a) > load32(b)) - (load32(a) < load32(b))


cdef int compare64(const void* a, const void* b) noexcept nogil:
    return (load64(a) > load64(b)) - (load64(a) < load64(b))
