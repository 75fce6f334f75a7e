"""Next-token distributions as one table per layer, with a cache for frequent contexts.

A distribution then needs no pass over the vocabulary, and usually none over a context's rows.
"""

cimport cython
from cpython cimport array
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free

import numpy as np

from ._predictor import CHOICE

from ..suffixes._children cimport name_of
from ..suffixes._context_tree cimport HEAVY
from ..support._growable cimport resized, with_room
from ..support._stable_sort cimport Weighted, bits_of, heaviest_first
from ._predictor cimport Layer

MOST_KEPT = 1 << 27  # bytes, not counting the empty context's table, which is O(vocabulary)
cdef double LEAST_SCALE = 1e-280  # the weights of a thousand layers could multiply to 0


@cython.final
cdef class Tables:
    """One thread's cache of tables. `look` fills `stack` for the model's current context."""

    def __cinit__(self, Predictor model not None):
        self.model, self.numbers, self.most = model, CountTable(), MOST_KEPT
        self.shares = np.empty(model.symbols + 1, CHOICE)
        self.dense = np.empty(model.symbols + 1)

    def __dealloc__(self):
        self.drop_stack()
        for i in range(self.count):
            drop(self.kept[i])
        free(self.stack)
        free(self.kept)

    def distribution(self, array.array context not None, bint at_start):
        """Return the next symbols, likeliest first, with their probabilities and the unknown's."""
        self.model.read_all(context.data.as_uints, len(context), at_start)
        self.look()
        self.spread()
        cdef const Table* all = self.stack.table
        cdef int64_t[:, :, ::1] cells = np.empty((2, all.size + 1, 2), np.int64)
        cdef Weighted* sorted = <Weighted*>&cells[0, 0, 0]
        cdef int64_t i
        for i in range(all.size):
            sorted[i] = Weighted(bits_of(self.dense[all.symbols[i]]), all.symbols[i])
        heaviest_first(sorted, <Weighted*>&cells[1, 0, 0], all.size)
        unknown = self.model.unknown()
        self.model.confirm_files()
        found = np.asarray(cells)[0, : all.size]
        return found[:, 1], found[:, 0].view(np.float64), unknown

    cdef int look(self) except -1 nogil:
        cdef int64_t layers = self.model.layers(), place
        cdef double scale = 1
        self.drop_stack()
        if self.size > self.most:
            self.make_room()
        self.stack = <Stacked*>with_room(self.stack, &self.stack_capacity, layers, sizeof(Stacked))
        for place in range(layers):
            self.stack[place].table = self.table_of(place)
            self.depth += 1
        for place in range(layers - 1, -1, -1):
            self.stack[place].scale = scale
            scale = max(scale * self.model.layer(place).weight, LEAST_SCALE)
        return 0

    cdef Table* table_of(self, int64_t place) except NULL nogil:
        cdef Layer layer = self.model.layer(place)
        if not layer.context or layer.context.size < HEAVY:
            return self.listed(place)
        cdef uint64_t name = name_of(layer.context)
        cdef int64_t number = <int64_t>self.numbers.get(name)
        if number:
            self.kept[number - 1].uses += 1
            return self.kept[number - 1]
        self.kept = <Table**>with_room(self.kept, &self.capacity, self.count + 1, sizeof(Table*))
        cdef Table* table = self.listed(place)
        self.kept[self.count], table.name = table, name
        self.size += table.bytes
        self.count += 1
        self.numbers.add(name, self.count)
        return table

    cdef Table* listed(self, int64_t place) except NULL nogil:
        cdef Layer layer = self.model.layer(place)
        cdef Choice* shares = &self.shares[0]
        cdef int64_t size = self.model.list_shares(place, shares), i, at = 0
        if not size:  # only in a damaged file
            shares[0], size = Choice(1, 0), 1
        cdef Table* table = <Table*>resized(NULL, bytes_for(size))
        table.size, table.notes, table.name, table.uses = size, NULL, 0, 1
        table.bytes = bytes_for(size) if layer.context and layer.context.length else 0
        table.probabilities = <double*>(table + 1)
        table.symbols = <uint32_t*>(table.probabilities + size)
        table.below = table.symbols + size
        for i in range(size):
            table.probabilities[i], table.symbols[i] = shares[i].weight, shares[i].symbol
        if not place:
            return table
        cdef const Table* lower = self.stack[place - 1].table
        for i in range(size):
            at = table.below[i] = place_in(lower, table.symbols[i], at)
            table.probabilities[i] += layer.weight * lower.probabilities[at] if layer.adds else 0
        return table

    cdef void* new_notes(self, Table* table, size_t size) except NULL nogil:
        table.notes = resized(NULL, size)
        if table.name and table.bytes:
            table.bytes += size
            self.size += size
        return table.notes

    cdef void spread(self) noexcept nogil:
        """Write the model's probabilities into `dense`, indexed by symbol."""
        cdef const Table* table
        cdef int64_t place, i
        for place in range(self.depth):
            table = self.stack[place].table
            for i in range(table.size):
                self.dense[table.symbols[i]] = self.stack[place].scale * table.probabilities[i]

    cdef void drop_stack(self) noexcept nogil:
        while self.depth:
            self.depth -= 1
            if not self.stack[self.depth].table.name:
                drop(self.stack[self.depth].table)

    cdef int make_room(self) except -1 nogil:
        """Evict the tables with the fewest recent uses."""
        cdef int64_t i, count
        cdef Table* table
        while self.size > self.most - self.most // 4:
            count, self.count = self.count, 0
            for i in range(count):
                table = self.kept[i]
                table.uses >>= 1
                if table.uses or not table.bytes or self.size <= self.most // 2:
                    self.kept[self.count] = table
                    self.count += 1
                else:
                    self.size -= table.bytes
                    drop(table)
        with gil:
            self.numbers = CountTable()
        for i in range(self.count):
            self.numbers.add(self.kept[i].name, i + 1)
        return 0


cdef inline int64_t place_in(const Table* table, int64_t symbol, int64_t low) noexcept nogil:
    """Find a symbol by galloping from `low`. A nearly full table leaves few places to try."""
    cdef int64_t last = table.size - 1, step = 1
    low = min(max(low, last - (table.symbols[last] - symbol)), last)
    while low + step < last and table.symbols[low + step] < symbol:
        low, step = low + step, 2 * step
    return first_at_least(table.symbols, low, min(low + step, last), symbol)


cdef inline size_t bytes_for(int64_t size) noexcept nogil:
    return sizeof(Table) + size * (sizeof(double) + 2 * sizeof(uint32_t))


cdef inline void drop(Table* table) noexcept nogil:
    free(table.notes)
    free(table)
