"""Pages of sorted rows, merged across parts, with their signed counts for the concordance."""

from libc.stdint cimport int64_t, uint32_t

import numpy as np

from ...suffixes._merged_rows cimport MergedRows, Run, compare_texts, sorts_first
from ...suffixes._part cimport (
    Parts, SuffixArray, confirm_parts, has_tokens, in_own_symbols, suffix_at,
)
from ...suffixes._binary_search cimport continuations
from ...suffixes._signed_column cimport signed_count


def stored_rows(Parts parts not None, int64_t start, int64_t stop):
    """Return (part, row, signed count) for a corpus of one part, from its stored column."""
    cdef int64_t row
    found = [(0, row, signed_count(parts.sa, row)) for row in range(start, stop)]
    confirm_parts(parts)
    return found


def merged_rows(Parts parts not None, int64_t order, int64_t start, int64_t stop):
    """Return (part, row, signed count) for several parts, as a single part would store them."""
    sizes = [len(part) for part in parts.parts]
    cdef int64_t[::1] cursors = cursors_after(parts, order, [0] * len(sizes), sizes, start)
    cdef MergedRows merge = MergedRows(parts, order, cursors, sizes)
    cdef const SuffixArray* sa
    cdef int64_t row, total = 0, passed = -1
    cdef Run run
    found = []
    while len(found) < stop - start and merge.pop(&run):
        sa = &parts.sa[run.part]
        if not has_tokens(sa, suffix_at(sa, run.row), order):
            total, passed = 0, -1
        elif passed < 0 or run.lcp < order - 1:
            total, passed = size_of(parts, parts.symbols(run.part, run.row, order - 1), cursors)
        for row in range(run.row, run.row + min(run.size, stop - start - len(found))):
            found.append((run.part, row, -passed if passed > 0 else total))
            if passed >= 0:
                passed += 1
    confirm_parts(parts)
    return found


def sorted_rows(Parts parts not None, int64_t depth, starts, stops, int64_t skip, int64_t count):
    """Return (part, row) for one page of the merged rows between `starts` and `stops`."""
    cdef MergedRows merge = MergedRows(
        parts, depth, cursors_after(parts, depth, starts, stops, skip), stops
    )
    cdef int64_t row
    cdef Run run
    found = []
    while len(found) < count and merge.pop(&run):
        for row in range(run.row, run.row + min(run.size, count - len(found))):
            found.append((run.part, row))
    confirm_parts(parts)
    return found


cdef (int64_t, int64_t) size_of(Parts parts, uint32_t[::1] context, int64_t[::1] cursors):
    """Count the rows that continue a context, and those of them that are before the cursors."""
    cdef uint32_t[::1] buffer = np.empty(context.shape[0], np.uint32)
    cdef const uint32_t* own
    cdef int64_t i, first, size, total = 0, passed = 0
    for i in range(parts.count):
        own = in_own_symbols(&parts.sa[i], &context[0], context.shape[0], &buffer[0])
        size = continuations(&parts.sa[i], own, context.shape[0], &first)
        total += size
        passed += min(max(cursors[i] - first, 0), size)
    return total, passed


cdef cursors_after(Parts parts, int64_t order, starts, stops, int64_t skip):
    """Return each part's next row after a merge has emitted `skip` rows, without merging."""
    cdef int64_t i, widest, middle, rank = sum(starts) + skip
    low, high = np.array(starts, np.int64), np.array(stops, np.int64)
    while low.sum() < rank and (low < high).any():
        widest = np.argmax(high - low)
        middle = (low[widest] + high[widest]) // 2
        places = np.array(
            [place_of(parts, order, widest, middle, i, low[i], high[i]) for i in range(parts.count)]
        )
        if places.sum() < rank:
            low = places
            low[widest] += 1
        else:
            high = places
    return low


cdef int64_t place_of(
    Parts parts, int64_t order, int64_t home, int64_t row, int64_t part, int64_t low, int64_t high
) noexcept:
    """Return where a row of the part `home` would be inserted among the rows of `part`."""
    cdef const SuffixArray* sa = &parts.sa[part]
    cdef int64_t position = suffix_at(&parts.sa[home], row), middle, length
    cdef int side
    if part == home:
        return row
    while low < high:
        middle, length = (low + high) >> 1, 0
        side = compare_texts(
            sa, suffix_at(sa, middle), &parts.sa[home], position, &length, order
        )
        low, high = (middle + 1, high) if sorts_first(side, part, home) else (low, middle)
    return low
