"""Models that predict from the longest context that occurs in the corpus.

With no limit on its length, this is the infinity-gram of Liu and others (2024), "Infini-gram".
"""

cimport cython
from libc.math cimport pow
from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..suffixes._children cimport Children
from ..suffixes._matching_statistics cimport COMMON, LONG, Endings, Miss
from ..suffixes._context_tree cimport (
    END, Node, begin_children, draw_symbol, first_row_name, is_anchored, narrow, next_child,
    set_rows, symbol_after,
)
from ..support._random cimport random_fraction
from ._predictor cimport Choice, Layer


@cython.final
cdef class Longest(Predictor):
    """Relative frequencies after at most `limit` tokens. With `anchors`, `<s>` counts as one."""

    def __cinit__(self, Tree tree not None, int64_t limit, bint anchors):
        self.tree, self.limit, self.anchors, self.symbols = tree, limit, anchors, tree.symbols
        self.nodes, self.endings = Nodes(tree, 2), Endings(tree.parts, limit)
        self.context, self.child = self.nodes.each, self.nodes.each + 1
        self.children = Children()

    cdef int confirm_files(self) except -1:
        return self.tree.confirm_files()

    cdef void begin(self, bint at_start) noexcept nogil:
        self.tree.root(self.context, at_start and self.anchors and self.limit > 0)

    cdef int read_all(self, const uint32_t* text, int64_t length, bint at_start) except -1 nogil:
        if at_start and self.anchors and length < self.limit:
            return Predictor.read_all(self, text, length, True)
        self.find_ending(Miss(0, 0, 0), text + length, min(length, self.limit))
        return 0

    cdef double read(self, const uint32_t* token) noexcept nogil:
        cdef bint seen = token[0] and narrow(self.context, token[0], self.child)
        cdef double probability = <double>self.child.size / self.context.size if seen else 0
        cdef bint anchored = is_anchored(self.context)
        cdef int64_t length = self.context.length, most = self.limit - 1 if anchored else self.limit
        self.used = length if seen or self.tree.has(token[0]) else -1
        if seen and length < most:
            self.context, self.child = self.child, self.context
        else:
            if seen or anchored:  # the context plus the token may still occur elsewhere
                length = min(length + 1, self.limit)
            self.find_ending(miss_of(self.context, token[0], seen), token + 1, length)
        return probability

    cdef double ending(self) noexcept nogil:
        self.used = self.context.length
        narrow(self.context, END, self.child)
        return <double>self.child.size / self.context.size

    cdef int64_t context_length(self) noexcept nogil:
        return self.context.length

    cdef Layer layer(self, int64_t place) noexcept nogil:
        return Layer(self.context, 0, False)

    cdef int64_t list_shares(self, int64_t place, Choice* shares) except -1 nogil:
        cdef double total = self.context.size
        cdef int64_t size = 0, i
        if is_anchored(self.context):  # anchored rows have no LCP array
            begin_children(self.context, self.child)
            while size <= self.symbols and next_child(self.context, self.child):
                shares[size] = Choice(self.child.size / total, self.child.symbol)
                size += 1
            return size
        self.children.clear()
        self.children.add(self.context)
        if not self.lists_rows:
            self.children.by_symbol()
        shares[0], size = Choice(self.children.ends / total, END), self.children.ends > 0
        for i in range(min(self.children.size, self.symbols)):
            shares[size] = Choice(self.children.each[i].weight / total, self.children.each[i].item)
            shares[size].symbol += self.lists_rows
            size += 1
        return size

    cdef void list_by_rows(self) noexcept:
        """If possible, identify each child by its first row plus 1, to avoid reading the text."""
        self.lists_rows = self.tree.parts.count == 1 and self.tree.parts.sa.count >> 32 == 0

    cdef int64_t symbol_of(self, int64_t listed) noexcept nogil:
        if listed <= END or not self.lists_rows or is_anchored(self.context):
            return listed
        return symbol_after(self.context, 0, listed - 1)

    cdef int64_t draw(self, uint64_t* state) noexcept nogil:
        return draw_symbol(self.context, state)

    cdef void find_ending(self, Miss miss, const uint32_t* end, int64_t most) noexcept nogil:
        self.tree.root(self.context, False)
        if self.endings.longest_after(miss, end, most):
            set_rows(self.context, self.endings.searches, self.endings.length)


cdef inline Miss miss_of(const Node* context, uint32_t token, bint seen) noexcept nogil:
    """Return the cache key for a failed extension. At the limit, even a `seen` token fails."""
    cdef bint costly = context.length >= LONG and (context.size >= COMMON or not seen)
    if costly and not is_anchored(context):
        return Miss(first_row_name(context), context.length, token)
    return Miss(0, 0, 0)


@cython.final
cdef class Topped(Predictor):
    """A smoothed model, interpolated with the longest matching context where that is longer.

    The smoothed model weighs as much as `prior` / length^`decay` occurrences of that context.
    """

    cdef Predictor base
    cdef Longest top
    cdef double prior, decay

    def __cinit__(self, Predictor base not None, Longest top not None, double prior, double decay):
        self.base, self.top, self.prior, self.decay = base, top, prior, decay
        self.symbols = base.symbols

    cdef int confirm_files(self) except -1:
        self.base.confirm_files()
        return self.top.confirm_files()

    cdef void begin(self, bint at_start) noexcept nogil:
        self.base.begin(at_start)
        self.top.begin(at_start)

    cdef int read_all(self, const uint32_t* text, int64_t length, bint at_start) except -1 nogil:
        self.base.read_all(text, length, at_start)
        return self.top.read_all(text, length, at_start)

    cdef double read(self, const uint32_t* token) noexcept nogil:
        cdef double trust = self.trust()
        return self.blend(trust, self.top.read(token), self.base.read(token))

    cdef double ending(self) noexcept nogil:
        return self.blend(self.trust(), self.top.ending(), self.base.ending())

    cdef int64_t context_length(self) noexcept nogil:
        return self.top.context_length()

    cdef double unknown(self) noexcept nogil:
        return (1 - self.trust()) * self.base.unknown()

    cdef int64_t layers(self) noexcept nogil:
        return self.base.layers() + (self.trust() > 0)

    cdef Layer layer(self, int64_t place) noexcept nogil:
        if place < self.base.layers():
            return self.base.layer(place)
        return Layer(self.top.context, 1 - self.trust(), True)

    cdef int64_t list_shares(self, int64_t place, Choice* shares) except -1 nogil:
        if place < self.base.layers():
            return self.base.list_shares(place, shares)
        cdef int64_t size = self.top.list_shares(0, shares), i
        cdef double trust = self.trust()
        for i in range(size):
            shares[i].weight *= trust
        return size

    cdef int64_t draw(self, uint64_t* state) noexcept nogil:
        if random_fraction(state) < self.trust():
            return self.top.draw(state)
        return self.base.draw(state)

    cdef double trust(self) noexcept nogil:
        cdef int64_t length = self.top.context.length, size = self.top.context.size
        if length <= self.base.context_length():
            return 0
        return size / (size + self.prior * pow(length, -self.decay))

    cdef double blend(self, double trust, double above, double below) noexcept nogil:
        self.used = self.top.used if trust and above else self.base.used
        return trust * above + (1 - trust) * below
