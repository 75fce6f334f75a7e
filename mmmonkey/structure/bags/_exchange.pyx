"""Exchange clustering: each word in turn moves to the bag that most improves a bigram model.

The algorithm is that of Kneser and Ney (1993). No bounds are checked: it trusts its caller,
exchange.py, for the sizes and contents of the arrays.
"""

cimport cython
from libc.math cimport log
from libc.stdint cimport int64_t, uint32_t, uint64_t

import numpy as np

from ...support._random cimport random_bits, random_fraction

cdef enum:
    TABLED = 1 << 16

cdef double[::1] WEIGHTS = np.arange(TABLED) * np.log(np.arange(TABLED).clip(1))


cdef inline double weight(int64_t count) noexcept nogil:
    return WEIGHTS[count] if count < TABLED else count * log(count)


@cython.final
cdef class Side:
    """Each word's neighbours on one side. Word w's are at `bounds[w]` to `bounds[w + 1]`."""

    cdef const int64_t[::1] bounds, counts
    cdef const uint32_t[::1] neighbours
    cdef int64_t[:, ::1] pairs  # indexed by the neighbour's bag, then the word's
    cdef int64_t[::1] near, used  # one word's neighbours by bag, and the bags that have any
    cdef int64_t size, itself

    def __cinit__(self, bounds, neighbours, counts, pairs):
        self.bounds, self.neighbours, self.counts, self.pairs = bounds, neighbours, counts, pairs
        self.near, self.used = np.zeros((2, len(pairs) + 1), np.int64)

    cdef int64_t gather(self, int64_t word, const uint32_t* bags) noexcept nogil:
        """Tally a word's neighbours by bag into `near`, and return the word's count."""
        cdef int64_t i, bag, total = 0
        for i in range(self.size):
            self.near[self.used[i]] = 0
        self.size = self.itself = 0
        for i in range(self.bounds[word], self.bounds[word + 1]):
            total += self.counts[i]
            if self.neighbours[i] == word:
                self.itself = self.counts[i]
            elif self.counts[i]:
                bag = bags[self.neighbours[i]]
                self.used[self.size] = bag
                self.size += self.near[bag] == 0
                self.near[bag] += self.counts[i]
        return total

    cdef void shift(self, Side other, int64_t bag, int64_t sign) noexcept nogil:
        cdef int64_t i
        for i in range(self.size):
            self.pairs[self.used[i], bag] += sign * self.near[self.used[i]]
            other.pairs[bag, self.used[i]] += sign * self.near[self.used[i]]
        self.pairs[bag, bag] += sign * self.itself

    cdef void add_gains(self, double* gains) noexcept nogil:
        cdef const int64_t* row
        cdef int64_t i, bag, count
        for i in range(self.size):
            row, count = &self.pairs[self.used[i], 0], self.near[self.used[i]]
            for bag in range(1, self.pairs.shape[0]):
                gains[bag] += weight(row[bag] + count) - weight(row[bag])


@cython.final
cdef class Exchange:
    """Reassigns words in `bags`, in place. Bag 0 is reserved for the ends of documents."""

    cdef Side after, before
    cdef uint32_t[::1] bags
    cdef int64_t[::1] leading, following  # the bigrams that each bag starts, and ends
    cdef double[::1] gains
    cdef uint64_t state

    def __cinit__(self, after, before, pairs, bags, uint64_t seed):
        """`after` and `before` hold the arrays of a `Side`. `pairs[a, b]` counts b after a."""
        self.after, self.before = Side(*after, pairs.T.copy()), Side(*before, pairs)
        self.leading, self.following = pairs.sum(axis=1), pairs.sum(axis=0)
        self.bags, self.gains, self.state = bags, np.empty(len(pairs)), seed

    def sweep(self, const int64_t[::1] words not None, double heat):
        """Move each word to its best bag, and return the gain in nats.

        With `heat`, random noise lets a move lose up to that many nats per occurrence of the word.
        """
        cdef int64_t i, bag, best, home, leads, follows
        cdef double* gains = &self.gains[0]
        cdef double gained = 0, most, noise
        with nogil:
            for i in range(words.shape[0]):
                leads = self.after.gather(words[i], &self.bags[0])
                follows = self.before.gather(words[i], &self.bags[0])
                best = home = self.bags[words[i]]
                self.move(home, -1, leads, follows)
                self.weigh(leads, follows)
                most = gains[home] + 1e-9 if not heat else -1e300
                for bag in range(1, self.gains.shape[0]):
                    noise = heat * follows * random_fraction(&self.state) if heat else 0
                    if gains[bag] + noise > most:
                        best, most = bag, gains[bag] + noise
                self.move(best, 1, leads, follows)
                self.bags[words[i]] = best
                gained += gains[best] - gains[home]
        return gained

    cdef void move(self, int64_t bag, int64_t sign, int64_t leads, int64_t follows) noexcept nogil:
        self.after.shift(self.before, bag, sign)
        self.before.shift(self.after, bag, sign)
        self.leading[bag] += sign * leads
        self.following[bag] += sign * follows

    cdef void weigh(self, int64_t leads, int64_t follows) noexcept nogil:
        cdef int64_t bag, inside, one, other
        for bag in range(1, self.gains.shape[0]):
            self.gains[bag] = weight(self.leading[bag]) - weight(self.leading[bag] + leads)
            self.gains[bag] += weight(self.following[bag]) - weight(self.following[bag] + follows)
            # Both sides add to the bag's diagonal cell, but each computes its gain as if alone.
            one, other = self.after.near[bag], self.before.near[bag]
            if self.after.itself or (one and other):
                inside = self.after.pairs[bag, bag]
                self.gains[bag] += weight(inside + one + other + self.after.itself) + weight(inside)
                self.gains[bag] -= weight(inside + one) + weight(inside + other)
        self.after.add_gains(&self.gains[0])
        self.before.add_gains(&self.gains[0])


def hold_out(const int64_t[::1] counts not None, uint64_t folds, uint64_t seed):
    """Hold out each occurrence with probability 1 / `folds`, and return the held-out counts."""
    held = np.zeros(counts.shape[0], np.int64)
    cdef int64_t[::1] cells = held
    cdef uint64_t limit = <uint64_t>-1 // folds
    cdef int64_t i
    with nogil:
        for i in range(counts.shape[0]):
            for _ in range(counts[i]):
                cells[i] += random_bits(&seed) < limit
    return held
