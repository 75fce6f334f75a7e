"""An exact join of sets by their Jaccard similarity, with the filters of PPJoin (Xiao and others).

Every set is sorted with its rarest keys first. Two similar sets must then share one of their first
few keys, so only those are looked up. Boilerplate that many documents share sorts last.
"""

cimport cython
from libc.math cimport ceil
from libc.stdint cimport int64_t, uint16_t, uint64_t

import numpy as np

from ...support._machine cimport highest_bit
from ...support._stable_sort cimport Weighted, heaviest_first

cdef double SLACK = 1e-9  # so that rounding never makes a filter miss a pair

cdef enum:
    RAREST = 15  # the top four bits of a key that no other set has


cdef struct PostingList:  # the kept sets that have one key in their prefix
    uint64_t key
    int64_t last  # the index of the last `Posting`, counted from 1
    int64_t least_size, most_reach


cdef struct Posting:
    int64_t set, place, previous


def partners_of(
    const uint64_t[::1] keys,
    const int64_t[::1] starts,
    const int64_t[::1] ends,
    int64_t fixed,
    double share,
    zeros,
):
    """Return, for each set, an earlier kept set with similarity `share` or more; or -1 to keep it.

    The first `fixed` sets are all kept. `zeros` allocates the arrays that grow with the input.
    """
    cdef Join join = Join(keys, starts, ends, share, zeros)
    cdef int64_t[::1] cells = zeros(starts.shape[0], np.int64)
    cdef int64_t i
    with nogil:
        for i in range(starts.shape[0]):
            cells[i] = join.partner_of(i) if i >= fixed else -1
            if cells[i] < 0:
                join.keep(i)
    return np.asarray(cells)


@cython.final
cdef class Join:
    cdef double share
    cdef uint64_t[::1] keys, holders
    cdef int64_t[::1] bounds, postings, last_tried
    cdef int64_t posted

    def __cinit__(self, keys, starts, ends, double share, zeros):
        cdef const int64_t[::1] firsts = starts, lasts = ends
        cdef int64_t i, total = 0, longest = 0, sets = firsts.shape[0]
        for i in range(sets):
            total, longest = total + lasts[i] - firsts[i], max(longest, lasts[i] - firsts[i])
        self.share, self.keys = share, zeros(total + 1, np.uint64)
        self.bounds, self.last_tried = zeros(sets + 1, np.int64), zeros(sets, np.int64)
        counts = zeros(4 << highest_bit(total | 1), np.uint16)
        total = self.order(keys, starts, ends, counts, zeros(4 * longest + 1, np.uint64))
        self.holders = zeros(4 * (2 << highest_bit(total + total // 2 | 1)), np.uint64)
        self.postings = zeros(3 * (total + 1), np.int64)

    cdef int64_t order(
        self,
        const uint64_t[::1] keys,
        const int64_t[::1] starts,
        const int64_t[::1] ends,
        uint16_t[::1] counts,
        uint64_t[::1] room,
    ) except -1:
        """Sort each set with its rarest keys first, and return how many keys may be looked up.

        The keys' frequencies are approximate, but one that is too high only costs time.
        """
        cdef Weighted* items = <Weighted*>&room[0]
        cdef uint64_t count, mask = counts.shape[0] - 1
        cdef int64_t i, at, length, size = 0, wanted = 0
        with nogil:
            for i in range(starts.shape[0]):
                for at in range(starts[i], ends[i]):
                    counts[keys[at] & mask] += counts[keys[at] & mask] < 1 << 14
            for i in range(starts.shape[0]):
                length = ends[i] - starts[i]
                for at in range(length):
                    count = counts[keys[starts[i] + at] & mask]
                    count = RAREST - highest_bit(2 * count - 1)
                    items[at].weight = count << 60 | keys[starts[i] + at] << 4 >> 4
                heaviest_first(items, items + length, length)
                for at in range(length):
                    if not at or items[at].weight != items[at - 1].weight:
                        self.keys[size], size = items[at].weight, size + 1
                self.bounds[i + 1] = size
                for at in range(self.prefix_of(i)):
                    wanted += self.keys[self.bounds[i] + at] >> 60 != RAREST
        return wanted

    cdef int64_t partner_of(self, int64_t own) noexcept nogil:
        cdef int64_t place, number, other, size = self.size_of(own), reach
        cdef const PostingList* holders
        cdef const Posting* posting
        for place in range(self.prefix_of(own)):
            if self.keys[self.bounds[own] + place] >> 60 == RAREST:
                continue
            holders = self.holders_of(self.keys[self.bounds[own] + place])
            reach = self.reach_of(size, place)
            if holders.least_size > reach or size > holders.most_reach:
                continue
            number = holders.last
            while number:
                posting = <Posting*>&self.postings[0] + number
                other, number = posting.set, posting.previous
                if self.last_tried[other] != own:  # so this is the first key that the two share
                    self.last_tried[other] = own
                    if self.are_alike(own, place, other, posting.place):
                        return other
        return -1

    cdef void keep(self, int64_t own) noexcept nogil:
        cdef int64_t place, size = self.size_of(own)
        cdef uint64_t key
        cdef PostingList* holders
        for place in range(self.prefix_of(own)):
            key = self.keys[self.bounds[own] + place]
            if key >> 60 != RAREST:
                holders, self.posted = self.holders_of(key), self.posted + 1
                (<Posting*>&self.postings[0])[self.posted] = Posting(own, place, holders.last)
                holders.least_size = min(holders.least_size, size) if holders.last else size
                holders.most_reach = max(holders.most_reach, self.reach_of(size, place))
                holders.key, holders.last = key, self.posted

    cdef bint are_alike(self, int64_t one, int64_t i, int64_t other, int64_t j) noexcept nogil:
        """Test two sets' similarity, given that they share no key before `i` and `j`."""
        cdef const uint64_t* left = &self.keys[self.bounds[one]]
        cdef const uint64_t* right = &self.keys[self.bounds[other]]
        cdef int64_t m = self.size_of(one), n = self.size_of(other), shared = 0
        cdef int64_t least = max(<int64_t>ceil(self.share / (1 + self.share) * (m + n) - SLACK), 1)
        while i < m and j < n and shared + min(m - i, n - j) >= least:
            shared += left[i] == right[j]
            i, j = i + (left[i] >= right[j]), j + (right[j] >= left[i])
        return <double>shared / (m + n - shared) >= self.share

    cdef inline PostingList* holders_of(self, uint64_t key) noexcept nogil:
        cdef PostingList* table = <PostingList*>&self.holders[0]
        cdef uint64_t mask = self.holders.shape[0] // 4 - 1, slot = key & mask
        while table[slot].last and table[slot].key != key:
            slot = (slot + 1) & mask
        return table + slot

    cdef inline int64_t size_of(self, int64_t own) noexcept nogil:
        return self.bounds[own + 1] - self.bounds[own]

    cdef inline int64_t prefix_of(self, int64_t own) noexcept nogil:
        cdef int64_t size = self.size_of(own)
        return min(size - <int64_t>ceil(self.share * size - SLACK) + 1, size)

    cdef inline int64_t reach_of(self, int64_t size, int64_t place) noexcept nogil:
        """Return the largest size of a similar set whose first shared key is at `place`."""
        return <int64_t>min((size - place) * (1 + self.share) / self.share - size + 1e-3, 1e18)
