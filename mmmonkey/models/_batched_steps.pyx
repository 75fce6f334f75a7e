"""Batched evaluation of a smoothed model, for scoring a text or walking the context tree.

A step predicts one token, and is a chain of cache misses. Here all steps look up their n-grams of
one length before any moves to the next length, so the misses overlap. At each length, a step's
context is the n-gram that the preceding step has just found.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t

import numpy as np

from ..suffixes._batched_children cimport begin_narrowing, narrow_together
from ..suffixes._context_tree cimport HEAVY, Node, Range, is_heavy, prefetch_rows
from ..support._interrupts cimport heed_interrupt
from ._context_trie cimport Around, Entries, Entry, around, begin_lookup, look_up_together
from ._kneser_ney cimport UNKNOWN, above_zero

AT_ONCE = 512  # steps in a batch, with one part. What they prefetch must fit the CPU cache


@cython.final
cdef class BatchedSteps:
    """A batch of steps, with room to replay the longest context and add at least as many more."""

    def __cinit__(self, Smoothing model not None):
        cdef int64_t i, capacity = AT_ONCE // model.tree.parts.count + 2 * model.order + 8
        self.model, self.start, self.capacity, self.buffers = model, Smoothed(model), capacity, []
        self.nodes = Nodes(model.tree, 2 * capacity)
        self.each = <Step*>self.allocate(sizeof(Step))
        self.contexts = <Level*>self.allocate(sizeof(Level))
        self.grams = <Level*>self.allocate(sizeof(Level))
        self.active = <int64_t*>self.allocate(sizeof(int64_t))
        self.sought = <int64_t*>self.allocate(sizeof(int64_t))
        self.lanes = <Narrowing*>self.allocate(sizeof(Narrowing))
        self.lookups = <Lookup*>self.allocate(sizeof(Lookup))
        self.busy = self.allocate(sizeof(void*))
        for i in range(capacity):
            self.contexts[i].node = self.nodes.each + i
            self.grams[i].node = self.nodes.each + capacity + i
        self.start.begin(True)
        self.root = self.start.chain.levels
        self.add(UNKNOWN, NOTHING)

    cdef void* allocate(self, int64_t size) except NULL:
        """Allocate `size` zeroed bytes per step, which live as long as this object."""
        cdef uint8_t[::1] buffer = np.zeros(self.capacity * size, np.uint8)
        self.buffers.append(buffer)
        return &buffer[0]

    cdef int work_out(self) except -1 nogil:
        """Compute the remaining fields of each step from its `symbol` and `before`."""
        cdef Step* step
        cdef int64_t i, number, count = 0, remaining, place = 0
        for i in range(self.size):
            step = self.each + i
            step.probability, step.used, step.depth = self.model.uniform, -1, 1
            self.active[count] = i
            count += step.symbol != START
        while count:
            self.find_grams(place, count)
            for i in range(count):
                self.take_in(self.active[i], place)
            self.contexts, self.grams = self.grams, self.contexts
            place += 1
            if place == self.model.order:
                break
            if place == 1:
                self.place_starts()
            remaining, count = count, 0
            for i in range(remaining):
                self.active[count] = number = self.active[i]
                count += self.each[self.each[number].before].depth > place
            heed_interrupt(&self.heard)
        for i in range(self.size):
            self.each[i].probability = above_zero(self.each[i].probability)
        return 0

    cdef void place_starts(self) noexcept nogil:
        """Set up each START step as a context of one token."""
        cdef int64_t i
        for i in range(self.size):
            if self.each[i].symbol == START:
                self.model.start(self.contexts + i, self.root)
                self.each[i].depth = 2

    cdef void find_grams(self, int64_t place, int64_t count) noexcept nogil:
        """Find the node for each active step's context plus its symbol. The node may be empty."""
        cdef const Level* context
        cdef Level* gram
        cdef Step* step
        cdef const Node* node
        cdef const Entries* entries = &self.model.entries
        cdef int64_t i, number, sought = 0, lookups = 0, lanes = 0
        for i in range(count):
            self.sought[sought] = number = self.active[i]
            self.grams[number].node.size = 0
            # An n-gram can occur only if its suffix does.
            sought += (self.each[number].depth > place) & (self.each[number].symbol != UNKNOWN)
        for i in range(sought):
            step = self.each + self.sought[i]
            context = self.context_at(step.before, place)
            if context.entry:
                begin_lookup(entries, self.lookups + lookups, context.entry, step.symbol)
                lookups += 1
        look_up_together(entries, self.lookups, lookups, <Lookup**>self.busy)
        lookups = 0
        for i in range(sought):
            step, gram = self.each + self.sought[i], self.grams + self.sought[i]
            context = self.context_at(step.before, place)
            begin_narrowing(self.lanes + lanes, context.node, step.symbol, gram.node)
            gram.entry = NULL
            if context.entry:
                gram.entry = confine(self.lanes + lanes, around(entries, self.lookups + lookups))
                lookups += 1
            lanes += not (gram.entry and gram.node.parts == 1)
        narrow_together(self.lanes, lanes, <Narrowing**>self.busy)
        for i in range(lanes):
            node = self.lanes[i].child
            if node.size > 1 and not is_heavy(node):
                prefetch_rows(node)

    cdef void take_in(self, int64_t number, int64_t place) noexcept nogil:
        cdef Step* step = self.each + number
        cdef const Level* context = self.context_at(step.before, place)
        cdef Level* gram = self.grams + number
        if gram.node.size:
            self.model.describe(gram, self.context_at(number, place), place + 1, self.start.spare)
            step.depth, step.used, step.weight = place + 2, context.node.length, gram.weight
        step.probability = self.model.mix(step.probability, context, place, gram)


cdef inline const Entry* confine(Narrowing* lane, Around near) noexcept nogil:
    """Narrow a child's rows by its heavy siblings, and return its trie entry or NULL.

    In an index of one part, this finds a heavy child's exact rows with no search.
    """
    cdef Node* child = lane.child
    cdef Range* rows = child.ranges
    if near.after and near.after.symbol == child.symbol:
        if child.parts == 1:
            rows.high = within(near.after.end, rows)
            rows.low = within(near.after.end - near.after.size, rows)
            child.size = rows.high - rows.low
        return near.after
    lane.most = HEAVY
    if child.parts == 1 and near.before:
        rows.low = within(near.before.end, rows)
    if child.parts == 1 and near.after:
        rows.high = within(near.after.end - near.after.size, rows)
    return NULL


cdef inline int64_t within(int64_t row, const Range* rows) noexcept nogil:
    """Clamp a row to the range. Only a damaged file has a row outside it."""
    return min(max(row, rows.low), rows.high)
