"""Interpolated modified Kneser-Ney (Chen and Goodman, 1999), and the fallback model.

In both, a context gives a share of probability to each token that has followed it, and a backoff
weight to the next shorter context. Kneser-Ney adds the two; the fallback model backs off only for
unseen tokens. A context's `place` in a chain is its length, counting `<s>` as a token.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

import numpy as np

from ..suffixes._context_tree cimport (
    END, begin_children, draw_symbol, is_heavy, narrow, next_child, prefetch_past, prefetch_rows,
)
from ..support._pages cimport Pages, confirm, watch_of
from ..support._random cimport random_below, random_fraction
from ._rare_contexts cimport continues, few_before, tally_few
from ._context_trie cimport add_count, child_entry, entry_of, root_entry
from ._predictor cimport Choice, Layer


@cython.final
cdef class Smoothing:
    """A model's data, shared by its predictors. `discounts` is None for the fallback model."""

    def __cinit__(
        self,
        Tree tree not None,
        int64_t order,
        const uint8_t[::1] entries not None,
        const uint32_t[::1] symbols not None,
        const uint32_t[::1] guide not None,
        Pages pages,
        discounts,
        int64_t vocabulary,
    ):
        self.tree, self.order, self.discounts = tree, order, discounts
        self.arrays = entries, symbols, guide, pages
        self.entries.each, self.entries.symbols = <const Entry*>&entries[0], &symbols[0]
        self.entries.count, self.entries.pages = len(symbols), watch_of(pages)
        self.entries.guide, self.entries.guide_count = &guide[0], len(guide)
        self.interpolates = discounts is not None
        self.uniform = 1.0 / (vocabulary + 2)
        if min(len(symbols), len(guide)) < 2 or len(entries) != len(symbols) * sizeof(Entry):
            raise ValueError("the statistics do not fit the model")
        if self.interpolates and (len(discounts) <= order or self.discounts.shape[1] != 4):
            raise ValueError("the discounts do not fit the model")

    cdef int confirm_files(self) except -1:
        confirm(&self.entries.pages)
        return self.tree.confirm_files()

    cdef int64_t count_of(self, const Node* node) noexcept nogil:
        if not (self.interpolates and continues(node, self.order)):
            return node.size
        if node.symbol == END and node.length == 1:  # it has no rows, so the root holds its count
            return root_entry(&self.entries, False).count
        return entry_of(&self.entries, node).count if is_heavy(node) else few_before(node)

    cdef double share(self, const Level* context, int64_t place, int64_t count) noexcept nogil:
        if self.interpolates:
            return (count - self.discounts[place + 1, min(max(count, 0), 3)]) * context.scale
        return count * context.scale

    cdef double mix(
        self, double below, const Level* context, int64_t place, const Level* gram
    ) noexcept nogil:
        """Return the probability of an n-gram, seen or not, given the lower order's (`below`)."""
        if not gram.node.size:
            return below * context.weight
        cdef double share = self.share(context, place, gram.count)
        return below * context.weight + share if self.interpolates else share

    cdef void start(self, Level* level, const Level* root) noexcept nogil:
        """Set `level` to the context `<s>`, or to the empty context if `root` is NULL."""
        cdef bint anchored = root != NULL
        self.tree.root(level.node, anchored)
        level.entry = root_entry(&self.entries, anchored)
        self.weigh(level, root, anchored, &level.entry.tally)

    cdef void describe(
        self, Level* level, const Level* shorter, int64_t place, Node* spare
    ) noexcept nogil:
        """Fill in the level of an n-gram that occurs, from its node and entry.

        `shorter` is the n-gram without its first token, and `spare` points to two scratch nodes.
        """
        cdef const Node* node = level.node
        cdef bint is_context = node.symbol != END and place < self.order
        cdef Tally tally
        if level.entry:
            level.count = level.entry.count if self.interpolates else node.size
            if is_context:
                self.weigh(level, shorter, place, &level.entry.tally)
            return
        # A heavy context without an entry is a sign of damage.
        if not is_context or is_heavy(node):
            level.count = self.count_of(node)
            return
        memset(&tally, 0, sizeof(tally))
        if self.interpolates:
            level.count = tally_few(node, self.order, &tally)
        else:
            level.count = node.size
            begin_children(node, spare)
            while next_child(node, spare):
                narrow(shorter.node, spare.symbol, spare + 1)
                add_count(&tally, spare[1].size)
        self.weigh(level, shorter, place, &tally)

    cdef void weigh(
        self, Level* level, const Level* shorter, int64_t place, const Tally* tally
    ) noexcept nogil:
        cdef double reserve, left
        cdef int i
        if self.interpolates:
            level.scale, level.weight = 1.0 / max(tally.total, 1), 0
            for i in range(1, 4):
                level.weight += self.discounts[place + 1, i] * tally.kinds[i] * level.scale
            return
        reserve = 1.0 / max(<int64_t>tally.kinds[1] + tally.kinds[2] + tally.kinds[3], 2)
        level.scale = (1 - reserve) / max(level.node.size, 1)
        # The probability that the shorter context gives to tokens unseen after this one.
        left = 1 - tally.total * shorter.scale if place else self.uniform
        level.weight = reserve / left


@cython.final
cdef class Smoothed(Predictor):
    def __cinit__(self, Smoothing model not None):
        cdef int64_t chains = 2, width = model.order + 1, i
        cdef uint8_t[::1] buffer = np.zeros(chains * (sizeof(Chain) + width * sizeof(Level)), "u1")
        self.model, self.symbols, self.buffer = model, model.tree.symbols, buffer
        self.nodes = Nodes(model.tree, chains * width + 2)
        self.chain = self.chains = <Chain*>&buffer[0]
        self.spare = self.nodes.each + chains * width
        cdef Level* levels = <Level*>(self.chains + chains)
        for i in range(chains * width):
            levels[i].node = self.nodes.each + i
        for i in range(chains):
            self.chains[i].levels = levels + i * width
            model.start(levels + i * width, NULL)

    cdef int confirm_files(self) except -1:
        return self.model.confirm_files()

    cdef void begin(self, bint at_start) noexcept nogil:
        self.chain.depth = min(2 if at_start else 1, self.model.order)
        if self.chain.depth > 1:
            self.model.start(self.chain.levels + 1, self.chain.levels)

    cdef double read(self, const uint32_t* token) noexcept nogil:
        cdef Chain* before = self.chain
        self.chain = self.other()
        return self.step(before, <int64_t>token[0] if token[0] else <int64_t>UNKNOWN, self.chain)

    cdef double ending(self) noexcept nogil:
        return self.step(self.chain, END, self.other())

    cdef int64_t context_length(self) noexcept nogil:
        return self.chain.levels[self.chain.depth - 1].node.length

    cdef Chain* other(self) noexcept nogil:
        return self.chains + 1 if self.chain == self.chains else self.chains

    cdef double step(self, const Chain* before, int64_t symbol, Chain* after) noexcept nogil:
        """Return a symbol's probability after the chain `before`, and fill in the next chain."""
        cdef double probability = self.model.uniform
        cdef const Level* context
        cdef Level* gram
        cdef int64_t place
        cdef bint seen = symbol != UNKNOWN
        after.depth, self.used = 1, -1
        for place in range(before.depth):
            context, gram = before.levels + place, after.levels + place + 1
            gram.node.size, gram.entry = 0, NULL
            seen = seen and narrow(context.node, symbol, gram.node)
            if seen:
                if not is_heavy(gram.node):
                    prefetch_rows(gram.node)
                elif context.entry and not (symbol == END and place == 0):
                    gram.entry = child_entry(&self.model.entries, context.entry, symbol)
                self.model.describe(gram, gram - 1, place + 1, self.spare)
                after.depth, self.used = min(place + 2, self.model.order), context.node.length
            probability = self.model.mix(probability, context, place, gram)
        return above_zero(probability)

    cdef int read_all(self, const uint32_t* text, int64_t length, bint at_start) except -1 nogil:
        cdef int64_t skipped = max(length - self.model.order + 1, 0)
        return Predictor.read_all(self, text + skipped, length - skipped, at_start and not skipped)

    cdef double unknown(self) noexcept nogil:
        return self.step(self.chain, UNKNOWN, self.other())

    cdef int64_t layers(self) noexcept nogil:
        return self.chain.depth

    cdef Layer layer(self, int64_t place) noexcept nogil:
        cdef const Level* context = self.chain.levels + place
        return Layer(context.node, context.weight, self.model.interpolates)

    cdef int64_t list_shares(self, int64_t place, Choice* shares) except -1 nogil:
        cdef const Level* context = self.chain.levels + place
        cdef bint is_last = place == 0 and self.model.interpolates
        cdef double even = context.weight * self.model.uniform if is_last else 0
        cdef int64_t size = 0
        begin_children(context.node, self.spare)
        while size <= self.symbols and next_child(context.node, self.spare):
            prefetch_past(context.node, self.spare)
            shares[size] = Choice(even + self.share_of_spare(place), self.spare.symbol)
            size += 1
        return size

    cdef int64_t draw(self, uint64_t* state) noexcept nogil:
        """Sample Kneser-Ney as a mixture: draw a context, and then one of its children."""
        cdef int64_t place, symbol
        if not self.model.interpolates:
            return UNKNOWN
        for place in range(self.chain.depth - 1, -1, -1):
            if random_fraction(state) >= self.chain.levels[place].weight:
                return self.draw_child(place, state)
        if random_fraction(state) < self.model.uniform:
            return UNKNOWN
        while True:
            symbol = random_below(state, self.symbols + 1)
            if symbol == END or self.model.tree.has(symbol):
                return symbol

    cdef int64_t draw_child(self, int64_t place, uint64_t* state) noexcept nogil:
        """Draw a child in proportion to its share, by rejection sampling if that is cheap."""
        cdef const Level* context = self.chain.levels + place
        cdef const Node* node = context.node
        cdef double shares = 1 - context.weight, tries = node.size * context.scale / shares
        # A try costs as much as listing a few children, and the counts add up to 1 / scale.
        for _ in range(<int64_t>min(8 * tries, node.size) if 8 * tries * context.scale < 1 else 0):
            narrow(node, draw_symbol(node, state), self.spare)
            most = self.spare.size * context.scale
            if random_fraction(state) * most < self.share_of_spare(place):
                return self.spare.symbol
        shares *= random_fraction(state)
        begin_children(node, self.spare)
        while next_child(node, self.spare):
            shares -= self.share_of_spare(place)
            if shares < 0:
                return self.spare.symbol
        return UNKNOWN  # reached only through rounding error

    cdef double share_of_spare(self, int64_t place) noexcept nogil:
        cdef const Level* context = self.chain.levels + place
        cdef const Node* child = self.spare
        cdef const Entry* entry = NULL
        if context.entry and self.model.interpolates and is_heavy(child) and child.symbol != END:
            entry = child_entry(&self.model.entries, context.entry, child.symbol)
        cdef int64_t count = entry.count if entry else self.model.count_of(child)
        return self.model.share(context, place, count)
