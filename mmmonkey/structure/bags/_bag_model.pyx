"""A class-based model (Brown and others, 1992): it predicts a bag, then draws a word from it."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ...models._predictor cimport Choice, Predictor
from ...models._next_tables cimport Tables
from ...support._random cimport random_fraction


@cython.final
cdef class Bagged(Predictor):
    """Predicts words through `stream`, a model of bags. `bags` maps each symbol to its bag.

    That model must not look back at earlier tokens in memory, since no text of bags is stored.
    """

    cdef Predictor stream
    cdef const uint32_t[::1] bags
    cdef const double[::1] shares
    cdef const int64_t[::1] members, bounds  # the symbols, grouped by bag
    cdef const double[::1] sums  # cumulative sums of their shares
    cdef Tables tables

    def __cinit__(self, Predictor stream not None, bags, shares, members, bounds, sums):
        if len(bags) != len(shares) or not bags.max() <= stream.symbols <= len(bounds) - 2:
            raise ValueError("the bags do not fit the vocabulary")
        self.stream, self.bags, self.shares, self.symbols = stream, bags, shares, len(bags) - 1
        self.members, self.bounds, self.sums = members, bounds, sums
        self.tables = Tables(stream)

    cdef int confirm_files(self) except -1:
        return self.stream.confirm_files()

    cdef void begin(self, bint at_start) noexcept nogil:
        self.stream.begin(at_start)

    cdef double read(self, const uint32_t* token) noexcept nogil:
        cdef int64_t symbol = token[0] if token[0] <= self.symbols else 0
        cdef double probability = self.stream.read(&self.bags[symbol])
        self.used = self.stream.used
        return probability * self.shares[symbol] if self.bags[symbol] else probability

    cdef double ending(self) noexcept nogil:
        cdef double probability = self.stream.ending()
        self.used = self.stream.used
        return probability

    cdef int64_t context_length(self) noexcept nogil:
        return self.stream.context_length()

    cdef double unknown(self) noexcept nogil:
        return self.stream.unknown()

    cdef int64_t list_shares(self, int64_t place, Choice* shares) except -1 nogil:
        cdef int64_t i, size = 1
        self.tables.look()
        self.tables.spread()
        shares[0] = Choice(self.tables.dense[0], 0)
        for i in range(1, self.symbols + 1):
            if self.bags[i]:
                shares[size] = Choice(self.tables.dense[self.bags[i]] * self.shares[i], i)
                size += 1
        return size

    cdef int64_t draw(self, uint64_t* state) noexcept nogil:
        cdef int64_t bag = self.stream.draw(state)
        if bag <= 0:
            return bag
        cdef int64_t low = self.bounds[bag], high = self.bounds[bag + 1], middle
        cdef double drawn = self.sums[low] + random_fraction(state)
        while high - low > 1:
            middle = (low + high) >> 1
            low, high = (middle, high) if self.sums[middle] <= drawn else (low, middle)
        return self.members[low] if low < high else -1
