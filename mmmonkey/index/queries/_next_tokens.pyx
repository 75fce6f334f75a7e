"""Listing the tokens that follow one context, a batch of them, or a draft as it grows."""

cimport cython
from cpython cimport array
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy
from libc.time cimport time_t

import numpy as np

from ...suffixes._children cimport Children, name_of
from ...suffixes._batched_search cimport LANES, Lane, find_together
from ...suffixes._matching_statistics cimport Endings
from ...suffixes._part cimport Parts, SuffixArray, confirm_parts, in_own_symbols, prefetch_suffix
from ...suffixes._binary_search cimport Search, find
from ...suffixes._context_tree cimport HEAVY, Node, Nodes, Range, Tree, narrow, set_rows
from ...support._growable cimport with_room
from ...support._hashtable cimport CountTable
from ...support._interrupts cimport heed_interrupt
from ...support._pages cimport confirm, is_cold
from ...text._integer_symbols cimport Numbering


cdef struct ContextRow:
    int64_t start  # its offset in `lists`
    int64_t size
    int64_t total
    int64_t ends
    int64_t length

ROW = np.dtype([(name, np.int64) for name in ("start", "size", "total", "ends", "length")])

cdef enum:
    MOST_KEPT = 1 << 18  # the largest capacity with which a `Children` is kept for reuse

cdef list idle = []  # a pool of `Children`, since fresh memory costs page faults


def following(Parts parts not None, list forms not None):
    """Return the symbols after any form in one file, their counts, and the document ends."""
    cdef Children children = idle.pop() if idle else Children()
    cdef const SuffixArray* sa
    cdef array.array form
    cdef Search search
    cdef int64_t i, length
    for form in forms:
        length = len(form)
        with nogil:
            for i in range(parts.count):
                sa = &parts.sa[i]
                find(sa, &search, form.data.as_uints, length)
                children.add_rows(sa, search.low, search.high, length)
    table = np.empty((2, children.size), np.int64)
    cdef int64_t[:, ::1] cells = table
    with nogil:
        children.by_frequency(children.size)
        for i in range(children.size):
            cells[0, i], cells[1, i] = children.each[i].item, children.each[i].weight
    confirm_parts(parts)
    ends = children.ends
    if children.capacity <= MOST_KEPT:
        children.clear()
        idle.append(children)
    return table[0], table[1], ends


@cython.final
cdef class Follower:
    """Lists the next tokens of a batch of contexts, and fills in a `ROW` of `rows` for each.

    Form i is `symbols[bounds[i]:bounds[i + 1]]`. A context may have several consecutive forms, and
    `closes` flags its last.
    """

    cdef Tree tree
    cdef const uint32_t[::1] symbols
    cdef const int64_t[::1] bounds
    cdef ContextRow[::1] rows
    cdef Nodes nodes
    cdef Endings endings  # set if each context backs off to its longest ending
    cdef uint32_t[::1] own  # the symbols, in one file's numbering
    cdef Children children
    cdef CountTable listed  # the row of each frequent context, plus 1
    cdef Numbering ids
    cdef int64_t* lists  # each list is its ids, followed by their counts
    cdef int64_t size, capacity

    def __cinit__(self, Tree tree not None, symbols, bounds, rows, bint longest):
        self.tree, self.symbols, self.bounds, self.rows = tree, symbols, bounds, rows
        self.nodes, self.children, self.listed = Nodes(tree, LANES), Children(), CountTable()
        tokens = bounds[len(bounds) - 1] - bounds[0]
        self.endings = Endings(tree.parts, tokens, True) if longest else None
        self.own = np.empty(tokens + 1, np.uint32)

    def __dealloc__(self):
        free(self.lists)

    def follow(self, const uint8_t[::1] closes not None, int64_t top, Numbering ids):
        """List each context's `top` next tokens: as ids, or as symbols if `ids` is None."""
        cdef int64_t form, row = 0
        cdef const Node* node
        cdef bint alone, opens = True
        cdef time_t heard = 0
        self.ids = ids
        with nogil:
            for form in range(closes.shape[0]):
                if form % LANES == 0:
                    self.set_nodes(form, min(closes.shape[0] - form, <int64_t>LANES))
                    heed_interrupt(&heard)
                node, alone = self.nodes.each + form % LANES, opens and closes[form]
                opens = closes[form]
                if not (alone and node.size >= HEAVY and self.shares_list(node, row)):
                    self.children.add(node)
                    if opens:
                        self.keep(row, node.length, top)
                row += opens
        if ids is not None:
            confirm(&ids.watch)
        self.tree.confirm_files()

    def draft(self, uint32_t[:, ::1] drafts not None):
        """Extend each form greedily by its most frequent next token, while any token follows."""
        cdef Node* node = self.nodes.each
        cdef int64_t row, i
        cdef time_t heard = 0
        with nogil:
            for row in range(drafts.shape[0]):
                self.set_nodes(row, 1)
                for i in range(drafts.shape[1]):
                    heed_interrupt(&heard)
                    self.children.clear()
                    self.children.add(node + i % 2)
                    self.children.by_frequency(1)
                    if not self.children.size:
                        break
                    drafts[row, i] = self.children.each.item
                    narrow(node + i % 2, drafts[row, i], node + (i + 1) % 2)
        self.tree.confirm_files()

    def copy_lists(self, int64_t[::1] ids not None, int64_t[::1] counts not None):
        """Concatenate all the contexts' lists into `ids` and `counts`."""
        cdef const int64_t* listed
        cdef int64_t row, size, at = 0
        with nogil:
            for row in range(self.rows.shape[0]):
                listed, size = self.lists + self.rows[row].start, self.rows[row].size
                memcpy(&ids[0] + at, listed, size * sizeof(int64_t))
                memcpy(&counts[0] + at, listed + size, size * sizeof(int64_t))
                at += size

    cdef void set_nodes(self, int64_t first, int count) noexcept nogil:
        """Search for `count` forms from `first`, and put the results in the first nodes."""
        cdef const int64_t* bounds = &self.bounds[first]
        cdef const uint32_t* symbols = &self.symbols[0] + bounds[0]
        cdef int i
        for i in range(count):
            self.tree.root(self.nodes.each + i, False)
            self.nodes.each[i].rowless = 0
        if self.endings is None:
            self.find_exactly(symbols, bounds, count)
            return
        for i in range(count):
            if self.endings.longest(&self.symbols[0] + bounds[i + 1], bounds[i + 1] - bounds[i]):
                set_rows(self.nodes.each + i, self.endings.searches, self.endings.length)

    cdef void find_exactly(
        self, const uint32_t* symbols, const int64_t* bounds, int count
    ) noexcept nogil:
        cdef Lane lanes[LANES]
        cdef const SuffixArray* sa
        cdef const uint32_t* own
        cdef Node* node
        cdef int64_t part, i
        for i in range(count):
            self.nodes.each[i].size, self.nodes.each[i].length = 0, bounds[i + 1] - bounds[i]
        for part in range(self.tree.parts.count):
            sa = &self.tree.parts.sa[part]
            own = in_own_symbols(sa, symbols, bounds[count] - bounds[0], &self.own[0])
            for i in range(count):
                lanes[i].sa = sa
                lanes[i].search.query = own + bounds[i] - bounds[0]
                lanes[i].search.length = bounds[i + 1] - bounds[i]
            find_together(lanes, count, is_cold())
            for i in range(count):
                node = self.nodes.each + i
                node.ranges[part] = Range(lanes[i].search.low, lanes[i].search.high)
                node.size += lanes[i].search.high - lanes[i].search.low
                prefetch_suffix(sa, lanes[i].search.low)

    cdef bint shares_list(self, const Node* node, int64_t row) except -1 nogil:
        """If an earlier row has this context, share its list and return True."""
        cdef uint64_t name = name_of(node)
        cdef int64_t earlier = <int64_t>self.listed.get(name)
        if earlier:
            self.rows[row] = self.rows[earlier - 1]
        else:
            self.listed.add(name, row + 1)
        return earlier > 0

    cdef int keep(self, int64_t row, int64_t length, int64_t top) except -1 nogil:
        self.children.by_frequency(top)
        cdef int64_t size = self.children.size, stop = self.size + 2 * size, i, symbol
        self.lists = <int64_t*>with_room(self.lists, &self.capacity, stop, sizeof(int64_t))
        for i in range(size):
            symbol = self.children.each[i].item
            self.lists[self.size + i] = symbol if self.ids is None else self.ids.value(symbol)
            self.lists[self.size + size + i] = self.children.each[i].weight
        self.rows[row] = ContextRow(
            self.size, size, self.children.total, self.children.ends, length
        )
        self.size = stop
        self.children.clear()
        return 0
