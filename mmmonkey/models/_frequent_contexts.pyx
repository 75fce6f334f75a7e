"""One walk over the context tree, for the statistics that are too costly to compute on demand.

Kneser-Ney counts an n-gram by the distinct symbols before it, or at the highest order by its
occurrences. The fallback model counts the occurrences of the n-gram without its first token.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset
from libc.time cimport time_t

import numpy as np

from ..suffixes._context_tree cimport (
    END, HEAVY, Node, Nodes, RowCursor, Tree, begin_children, end_of, first_cursor, is_heavy,
    keep_children, lone_length, narrow, next_before, next_child,
)
from ..support._growable cimport with_room
from ..support._interrupts cimport heed_interrupt
from ._rare_contexts cimport continues
from ._context_trie cimport GUIDE_STEP, Entry, add_count


cdef enum:
    # Above these limits, searching for each possible preceding symbol beats reading all the rows.
    MANY_ROWS = 4096
    ROWS_PER_SEARCH = 6


cdef struct Pile:
    Entry* each
    int64_t count
    int64_t capacity


cdef Entry example
ENTRY = np.asarray(<Entry[:1]>&example).dtype


cdef int extend(Pile* pile, const Entry* entries, int64_t count) except -1 nogil:
    pile.each = <Entry*>with_room(pile.each, &pile.capacity, pile.count + count, sizeof(Entry))
    memcpy(pile.each + pile.count, entries, count * sizeof(Entry))
    pile.count += count
    return 0


def guide_to(entries):
    """Build a jump table into the plain root's many children, which every token must search."""
    first, count = entries[["first_child", "children"]][len(entries) - 2].tolist()
    symbols = entries["symbol"][first : first + count]
    steps = np.arange(int(symbols.max(initial=0)) // GUIDE_STEP + 3) * GUIDE_STEP
    return symbols.searchsorted(steps).astype(np.uint32)


def whole_root(const Entry[::1] roots not None, int64_t first_child, int64_t ends, bint anchored):
    """Combine the partial root entries of the censuses, which each cover a range of symbols.

    The end of a document is a unigram with no rows, so the root holds its count.
    """
    entry = np.zeros(1, ENTRY)
    cdef Entry[::1] cells = entry
    cdef Entry* root = &cells[0]
    cdef Py_ssize_t i, kind
    for i in range(roots.shape[0]):
        root.children += roots[i].children
        root.tally.total += roots[i].tally.total
        for kind in range(4):
            root.tally.kinds[kind] += roots[i].tally.kinds[kind]
    root.first_child, root.count = first_child, ends
    if not anchored:
        add_count(&root.tally, ends)
    return entry


@cython.final
cdef class Census:
    """The statistics of all n-grams whose first symbol is in `range(first, stop)`.

    `histogram[n, c]` is the number of n-grams with count c, where 5 means 5 or more. `entries` ends
    with the root's children and the root, restricted to these symbols. `closers` is the number of
    these symbols that end some document.
    """

    cdef readonly object histogram
    cdef readonly int64_t closers
    cdef Tree tree
    cdef Nodes spare
    cdef Pile placed
    cdef Pile waiting  # finished entries whose parents are still on the path
    cdef int64_t order
    cdef bint kneser_ney
    cdef int64_t[:, ::1] cells
    cdef int64_t clock  # ticks at each node
    cdef int64_t[::1] entered, seen  # when each path node was entered, and each symbol last seen

    def __cinit__(
        self, Tree tree not None, int64_t order, bint kneser_ney, bint anchored, first, stop
    ):
        cdef Nodes path = Nodes(tree, order + 1), shorter = Nodes(tree, order + 1)
        cdef Entry[::1] entries = np.zeros(order + 1, ENTRY)
        self.order, self.kneser_ney = order, kneser_ney
        self.tree, self.spare = tree, Nodes(tree, order + 1)
        self.cells = self.histogram = np.zeros((order + 2, 6), np.int64)
        self.entered = np.zeros(order + 1, np.int64)
        self.seen = np.zeros(tree.symbols + 1, np.int64)
        tree.root(path.each, anchored)
        tree.root(shorter.each if anchored else shorter.each + 1, False)
        keep_children(path.each, first, stop)
        with nogil:
            self.walk(path.each, shorter.each, &entries[0], anchored)
        tree.confirm_files()
        extend(&self.placed, self.waiting.each, self.waiting.count)
        self.histogram[:, 1] += self.histogram[:, 0].cumsum()
        self.histogram[:, 0] = 0

    def __dealloc__(self):
        free(self.placed.each)
        free(self.waiting.each)

    @property
    def entries(self):
        cdef bytearray data = (<char*>self.placed.each)[: self.placed.count * sizeof(Entry)]
        return np.frombuffer(data, ENTRY)

    cdef int walk(self, Node* path, Node* shorter, Entry* entries, int64_t mark) except -1 nogil:
        """Walk depth first. `shorter` has each `path` node without its first token or `<s>`."""
        cdef int64_t depth = 0
        cdef Node* child
        cdef Entry* entry
        cdef time_t heard = 0
        begin_children(path, path + 1)
        while depth >= 0:
            child, entry = path + depth + 1, entries + depth + 1
            if depth + mark == self.order or not next_child(path + depth, child):
                self.leave(path + depth, entries + depth, mark)
                depth -= 1
                continue
            if child.size >= HEAVY:
                heed_interrupt(&heard)
            memset(entry, 0, sizeof(Entry))
            if self.kneser_ney and continues(child, self.order):
                self.count_before(child, entries)
            elif self.kneser_ney or depth + mark == 0:
                entry.count = child.size
            else:
                narrow(shorter + depth, child.symbol, shorter + depth + 1)
                entry.count = shorter[depth + 1].size
            if child.symbol == END and depth == 1 and not mark:
                self.closers += 1
            if child.symbol != END and child.length + mark < self.order:
                if child.size == 1 and self.kneser_ney:
                    self.count_alone(child, mark)
                elif is_heavy(child) or self.kneser_ney:
                    depth += 1
                    begin_children(child, child + 1)
                    continue
            self.leave(child, entry, mark)
        return 0

    cdef inline int leave(self, const Node* node, Entry* entry, int64_t mark) except -1 nogil:
        """Record a node's count, which is only now complete. Its parent's entry is `entry - 1`."""
        if node.length:
            add_count(&(entry - 1).tally, entry.count)
            if self.kneser_ney:
                self.cells[node.length + mark, min(entry.count, 5)] += 1
        return self.keep(node, entry) if is_heavy(node) else 0

    cdef int keep(self, const Node* node, Entry* entry) except -1 nogil:
        """Finish a heavy node's entry, and move its children to their final places."""
        entry.end, entry.size, entry.symbol = end_of(node), node.size, max(node.symbol, 0)
        if node.length:
            (entry - 1).children += 1
        entry.first_child = self.placed.count
        self.waiting.count -= entry.children
        if entry.children:
            extend(&self.placed, self.waiting.each + self.waiting.count, entry.children)
        return extend(&self.waiting, entry, 1)

    cdef void count_alone(self, const Node* node, int64_t mark) noexcept nogil:
        """Count the one n-gram of each length below a singleton, as differences in column 0."""
        cdef int64_t length = lone_length(node, self.order)
        length = min(max(length, node.length) + 1 + mark, self.order)
        self.cells[node.length + mark + 1, 0] += 1
        self.cells[length + 1, 0] -= 1
        if node.length == 1 and not mark and lone_length(node, 2) < 2:
            self.closers += 1

    cdef void count_before(self, const Node* node, Entry* entries) noexcept nogil:
        """Count the distinct symbols before a node. Only the deepest such node of a path scans."""
        cdef RowCursor cursor = first_cursor(node)
        cdef int64_t symbol
        self.entered[node.length] = self.clock = self.clock + 1
        if node.symbol != END and node.size > 1 and continues(node, self.order - 1):
            return
        if node.size > MANY_ROWS + ROWS_PER_SEARCH * self.tree.symbols:
            for symbol in range(self.tree.symbols + 1):
                if self.stands_before(symbol, node):
                    self.see(symbol, node.length, entries)
            return
        while (symbol := next_before(node, &cursor)) >= 0:
            self.see(symbol, node.length, entries)

    cdef inline void see(self, int64_t symbol, int64_t depth, Entry* entries) noexcept nogil:
        """Count a symbol for each node on the path that was entered since it was last seen."""
        while self.entered[depth] > self.seen[symbol]:  # the root's time is 0
            entries[depth].count += 1
            depth -= 1
        self.seen[symbol] = self.clock

    cdef bint stands_before(self, int64_t symbol, const Node* node) noexcept nogil:
        """Return whether a symbol ever precedes a path node. END precedes a document's start."""
        cdef Node* longer = self.spare.each
        cdef const Node* path = node - node.length
        cdef int64_t depth
        self.tree.root(longer, symbol == END)
        if symbol != END:
            narrow(longer, symbol, longer + 1)
            longer += 1
        for depth in range(node.length):
            if not narrow(longer + depth, path[depth + 1].symbol, longer + depth + 1):
                return False
        return True
