# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The sizes of the groups of equal n-grams, for many n in one pass over `shared`."""

from libc.math cimport log2
from libc.stdint cimport int64_t, uint8_t

import numpy as np

from .machine cimport prefetch
from .part cimport ENDED, FLOOR_SHIFT, SATURATED, Part, Rows, address_of, long_shared, token_at


cdef enum:
    SMALL = 64


cdef struct Group:
    int64_t level
    int64_t first
    int64_t ended


cdef struct Tally:
    int64_t* sizes
    double* weights


def tally_groups(Part part not None, int64_t start, int64_t stop, int64_t base, int64_t top):
    """Tally the groups of two or more rows that share `base + level` tokens, up to `top`.

    No group may cross `start` or `stop`. Gives two arrays, indexed by kind, then level.
    In `sizes`, column c counts the groups of c rows. Groups too large for that are counted in
    column 0, their rows in column 1, and their c log2 c in `weights`.
    Kind 0 holds differences: a level's tally is the sum from that level to the last.
    Kind 1 is what a level's tally gains when rows that end there are left out.
    """
    levels = top - base + 1
    sizes, weights = np.zeros((2, levels, SMALL), np.int64), np.zeros((2, levels))
    cdef int64_t[:, :, ::1] size_cells = sizes
    cdef double[:, ::1] weight_cells = weights
    cdef int64_t[:, ::1] stack = np.zeros((levels + 1, 3), np.int64)
    cdef Tally groups = Tally(&size_cells[0, 0, 0], &weight_cells[0, 0])
    cdef Tally ends = Tally(&size_cells[1, 0, 0], &weight_cells[1, 0])
    with nogil:
        scan(&part.rows, start, stop, base, top, <Group*>&stack[0, 0], groups, ends)
    return sizes, weights


cdef inline void add(Tally tally, int64_t level, int64_t size, int64_t times) noexcept nogil:
    if size < SMALL:
        tally.sizes[level * SMALL + size] += times
    else:
        tally.sizes[level * SMALL] += times
        tally.sizes[level * SMALL + 1] += times * size
        tally.weights[level] += times * size * log2(<double>size)


cdef void scan(
    const Rows* rows, int64_t start, int64_t stop, int64_t base, int64_t top,
    Group* group, Tally groups, Tally ends,
) noexcept nogil:
    cdef int64_t row, depth, level, first, size
    cdef bint ended
    for row in range(start + 1, stop + 1):
        depth, ended = 0, False
        if row < stop:
            depth, ended = rows.shared[row] & SATURATED, rows.shared[row] >= ENDED
        if depth == SATURATED and top > SATURATED:
            depth = long_shared(rows, row, top)
            ended = depth < top and token_at(rows, rows.suffixes[row - 1] + depth) == 0
        level = max(min(depth, top) - base, 0)
        first = row - 1
        while group.level > level:
            first = group.first
            size = row - first
            add(groups, group.level, size, 1)
            add(groups, max(level, (group - 1).level), size, -1)
            if group.ended:
                add(ends, group.level, size, -1)
                if size - group.ended > 1:
                    add(ends, group.level, size - group.ended, 1)
            group -= 1
        if group.level < level:
            group += 1
            group[0] = Group(level, first, 0)
        group.ended += ended
