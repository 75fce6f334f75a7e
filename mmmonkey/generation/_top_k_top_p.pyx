"""Drawing from a model's tables with a temperature, then top-k, then top-p.

Top-p is the nucleus sampling of Holtzman and others (2020). Each table is ranked once, so the part
that is kept is a range of ranks, and its weight is a difference of cumulative sums. Every step is a
binary search. Sums start from the least likely entry, and weights are relative, so that no
temperature loses precision.
"""

cimport cython
from libc.math cimport pow
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free

import numpy as np

from ..support._growable cimport with_room
from ..support._random cimport random_fraction
from ..support._stable_sort cimport bits_of, heaviest_first
from ..models._next_tables cimport first_at_least

cdef double EXACTLY = 1 - 1e-10  # the tolerance for a sum to count as reaching top-p


@cython.final
cdef class TopSampler:
    def __cinit__(self, Tables tables not None, double temperature, int64_t top_k, double top_p):
        self.tables, self.power, self.top_k, self.top_p = tables, 1 / temperature, top_k, top_p
        size = tables.model.symbols + 2
        cdef uint8_t[::1] sorted = np.empty(2 * size * sizeof(Weighted), np.uint8)
        cdef uint32_t[::1] ranks = np.empty(size, np.uint32)
        cdef double[::1] tails = np.empty(size)
        self.buffers = sorted, ranks, tails
        self.sorted, self.barred_ranks = <Weighted*>&sorted[0], &ranks[0]
        self.barred_tails = &tails[0]

    def __dealloc__(self):
        free(self.shelves)

    cdef int64_t draw(self, const Choice* barred, int64_t size, uint64_t* state) except -2 nogil:
        """Draw a symbol that is not `barred`, or return -1 if there is none."""
        cdef double total = 0
        cdef int64_t i
        self.set_shelves()
        self.bar(barred, size)
        self.drop_empty_shelves()
        if not self.count:
            return -1
        if self.top_k <= self.tables.model.symbols:
            self.cut(self.top_k, False)
        if self.top_p < 1:
            for i in range(self.count):
                total += self.offered(self.shelves + i, self.shelves[i].stop, True)
            self.cut(total * self.top_p * EXACTLY, True)
        return self.pick(state)

    cdef int set_shelves(self) except -1 nogil:
        cdef const Ranking* ranking
        cdef Subset none = Subset(0, NULL, NULL)
        cdef int64_t place
        self.tables.look()
        self.count = self.tables.depth
        self.shelves = <Shelf*>with_room(self.shelves, &self.capacity, self.count, sizeof(Shelf))
        for place in range(self.count):
            ranking, scale = self.ranking_of(place), self.tables.stack[place].scale
            self.shelves[place] = Shelf(ranking, scale, none, none, 0, ranking.all.size)
            if place:
                self.shelves[place - 1].covered = ranking.covered
        return 0

    cdef const Ranking* ranking_of(self, int64_t place) except NULL nogil:
        cdef Table* table = self.tables.stack[place].table
        cdef int64_t size = table.size, i
        if table.notes:
            return <Ranking*>table.notes
        cdef Ranking* ranking = <Ranking*>self.tables.new_notes(
            table, sizeof(Ranking) + 3 * size * (sizeof(double) + sizeof(uint32_t))
        )
        cdef double* doubles = <double*>(ranking + 1)
        cdef uint32_t* numbers = <uint32_t*>(doubles + 3 * size)
        ranking.all = Subset(size, NULL, doubles)
        ranking.covered = Subset(size, numbers, doubles + size)
        ranking.probabilities = doubles + 2 * size
        ranking.symbols, ranking.ranks = numbers + size, numbers + 2 * size
        for i in range(size):
            self.sorted[i] = Weighted(bits_of(table.probabilities[i]), i)
        heaviest_first(self.sorted, self.sorted + size, size)
        for i in range(size):
            ranking.probabilities[i] = table.probabilities[self.sorted[i].item]
            ranking.symbols[i] = table.symbols[self.sorted[i].item]
            ranking.ranks[self.sorted[i].item] = i
        self.fill_tails(&ranking.all, ranking.probabilities)
        if not place:
            return ranking
        cdef const Ranking* lower = self.shelves[place - 1].ranking
        for i in range(size):
            self.sorted[i].weight = lower.ranks[table.below[i]]
        heaviest_first(self.sorted, self.sorted + size, size)
        for i in range(size):
            ranking.covered.ranks[i] = self.sorted[size - 1 - i].weight
        self.fill_tails(&ranking.covered, lower.probabilities)
        return ranking

    cdef void fill_tails(self, Subset* some, const double* probabilities) noexcept nogil:
        cdef double tail = 0, own, after = 0
        cdef int64_t i
        for i in range(some.size - 1, -1, -1):
            own = probabilities[some.ranks[i] if some.ranks else i]
            tail = 1 + (tail if own == after or not tail else tail * self.tempered(after / own))
            some.tails[i], after = tail, own

    cdef void bar(self, const Choice* barred, int64_t size) noexcept nogil:
        """Mark each barred symbol in the highest layer that lists it."""
        cdef const Table* table
        cdef Subset* some
        cdef int64_t i, place, entry, rank, found = 0
        for i in range(size):
            for place in range(self.count - 1, -1, -1):
                table = self.tables.stack[place].table
                entry = first_at_least(table.symbols, 0, table.size - 1, barred[i].symbol)
                if table.symbols[entry] == barred[i].symbol:
                    rank = self.shelves[place].ranking.ranks[entry]
                    self.sorted[found].weight = place << 32 | rank
                    found += 1
                    break
        heaviest_first(self.sorted, self.sorted + found, found)
        for i in range(found):
            some = &self.shelves[self.sorted[found - 1 - i].weight >> 32].barred
            if not some.size:
                some.ranks, some.tails = self.barred_ranks + i, self.barred_tails + i
            self.barred_ranks[i] = <uint32_t>self.sorted[found - 1 - i].weight
            some.size += 1
        for place in range(self.count):
            self.fill_tails(&self.shelves[place].barred, self.shelves[place].ranking.probabilities)

    cdef void drop_empty_shelves(self) noexcept nogil:
        """Drop the shelves that offer nothing, and start the rest at their first offered rank."""
        cdef int64_t place, covered, barred, kept = 0
        cdef Shelf shelf
        self.greatest = 0
        for place in range(self.count):
            shelf, covered, barred = self.shelves[place], 0, 0
            while shelf.first < shelf.stop and (
                passes(&shelf.covered, &covered, shelf.first)
                or passes(&shelf.barred, &barred, shelf.first)
            ):
                shelf.first += 1
            if shelf.first < shelf.stop:
                self.greatest = max(self.greatest, probability_at(&shelf, shelf.first))
                self.shelves[kept], kept = shelf, kept + 1
        self.count = kept

    cdef void cut(self, double most, bint by_weight) noexcept nogil:
        """Keep the symbols that have less than `most` ranked ahead, by weight or by number."""
        cdef Shelf* shelf
        cdef int64_t place, low, high, middle
        for place in range(self.count):
            shelf = self.shelves + place
            low, high = shelf.first, shelf.stop
            while low < high:
                middle = (low + high) >> 1
                if self.ahead_of(shelf, middle, by_weight) < most:
                    low = middle + 1
                else:
                    high = middle
            shelf.stop = low

    cdef double ahead_of(self, const Shelf* own, int64_t rank, bint by_weight) noexcept nogil:
        """Return the weight or number of offered symbols ahead of an entry. Ties go by symbol."""
        cdef double total = self.offered(own, rank, by_weight), theirs
        cdef double probability = probability_at(own, rank)
        cdef const Shelf* shelf
        cdef int64_t place, low, high, middle, symbol, own_symbol = own.ranking.symbols[rank]
        for place in range(self.count):
            shelf = self.shelves + place
            low, high = shelf.first, shelf.first if shelf == own else shelf.stop
            while low < high:
                middle = (low + high) >> 1
                theirs = probability_at(shelf, middle)
                symbol = shelf.ranking.symbols[middle]
                if theirs > probability or (theirs == probability and symbol < own_symbol):
                    low = middle + 1
                else:
                    high = middle
            total += self.offered(shelf, low, by_weight)
        return total

    cdef double offered(self, const Shelf* shelf, int64_t stop, bint by_weight) noexcept nogil:
        """Return the weight or number of the symbols that a shelf offers before rank `stop`."""
        cdef const Subset* subsets[3]
        cdef double total = 0, some
        cdef int i
        subsets[0], subsets[1], subsets[2] = &shelf.ranking.all, &shelf.covered, &shelf.barred
        for i in range(3 if stop > shelf.first else 0):
            some = self.left(shelf, subsets[i], shelf.first, by_weight)
            some -= self.left(shelf, subsets[i], stop, by_weight)
            total += -some if i else some
        return total

    cdef double left(
        self, const Shelf* shelf, const Subset* some, int64_t rank, bint by_weight
    ) noexcept nogil:
        """Return the weight or number of a subset's entries from `rank` onward."""
        cdef int64_t i = first_at_least(some.ranks, 0, some.size, rank) if some.ranks else rank
        if i >= some.size or not by_weight:
            return max(some.size - i, 0)
        rank = some.ranks[i] if some.ranks else i
        return some.tails[i] * self.tempered(probability_at(shelf, rank) / self.greatest)

    cdef double enclosed(self, const Shelf* shelf, int64_t rank) noexcept nogil:
        """Return the weight from `rank` to the shelf's stop, counting covered and barred too."""
        cdef const Subset* all = &shelf.ranking.all
        return self.left(shelf, all, rank, True) - self.left(shelf, all, shelf.stop, True)

    cdef int64_t pick(self, uint64_t* state) noexcept nogil:
        """Draw by rejection sampling, retrying while the entry is covered or barred."""
        cdef const Shelf* shelf = self.shelves
        cdef double total = 0, drawn
        cdef int64_t place, low, high, middle, hidden = 0
        for place in range(self.count):
            total += self.enclosed(shelf + place, shelf[place].first)
            hidden += shelf[place].covered.size + shelf[place].barred.size
        # No hidden entry outweighs the likeliest, so only damage could use up these tries.
        for _ in range(64 * (hidden + 1)):
            drawn, shelf = random_fraction(state) * total, self.shelves
            while shelf < self.shelves + self.count - 1:
                if drawn < self.enclosed(shelf, shelf.first):
                    break
                drawn -= self.enclosed(shelf, shelf.first)
                shelf += 1
            drawn += self.left(shelf, &shelf.ranking.all, shelf.stop, True)
            low, high = shelf.first, shelf.stop - 1
            while low < high:
                middle = (low + high + 1) >> 1
                if self.left(shelf, &shelf.ranking.all, middle, True) > drawn:
                    low = middle
                else:
                    high = middle - 1
            if low < shelf.stop and not (has(&shelf.covered, low) or has(&shelf.barred, low)):
                return shelf.ranking.symbols[low]
        return -1

    cdef double tempered(self, double ratio) noexcept nogil:
        return ratio if self.power == 1 or ratio == 1 else pow(ratio, self.power)


cdef inline double probability_at(const Shelf* shelf, int64_t rank) noexcept nogil:
    return shelf.scale * shelf.ranking.probabilities[rank]


cdef inline bint has(const Subset* some, int64_t rank) noexcept nogil:
    cdef int64_t i = first_at_least(some.ranks, 0, some.size, rank)
    return i < some.size and some.ranks[i] == rank


cdef inline bint passes(const Subset* some, int64_t* i, int64_t rank) noexcept nogil:
    """Return whether the subset's next entry has this rank, and advance `i` if so."""
    cdef bint found = i[0] < some.size and some.ranks[i[0]] == rank
    i[0] += found
    return found
