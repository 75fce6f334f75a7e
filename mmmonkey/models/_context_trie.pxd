# The trie of a model's statistics for heavy (frequent) contexts. A node's children are adjacent and
# sorted by symbol. The last two entries are the roots: the plain one, then the anchored one.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..suffixes._context_tree cimport Node, end_of, is_anchored
from ..support._machine cimport prefetch
from ..support._pages cimport Watch, touch, touch_all


cdef enum:
    GUIDE_STEP = 16  # symbols


cdef struct Tally:  # a summary of the counts that a model assigns to a context's children
    int64_t total
    uint32_t kinds[4]  # the number of children with each count; 3 means 3 or more


cdef struct Entry:
    int64_t end  # see `end_of`
    int64_t size
    int64_t count  # the count that the model assigns to this n-gram
    int64_t first_child
    uint32_t children  # the number of heavy children
    uint32_t symbol
    Tally tally


cdef struct Entries:
    const Entry* each
    const uint32_t* symbols  # a dense copy of the entries' symbols, for binary search
    int64_t count
    int64_t guide_count
    const uint32_t* guide  # per GUIDE_STEP symbols, how many of the plain root's children precede
    Watch pages


cdef struct Lookup:  # a binary search for the first heavy child whose symbol is >= `symbol`
    int64_t symbol
    int64_t first  # the node's first child
    int64_t stop
    int64_t at  # the answer is among the `size` entries from here, and may be `stop`
    int64_t size


cdef struct Around:  # the heavy children on either side of a symbol; each may be NULL
    const Entry* before  # left NULL if `after` has the symbol itself
    const Entry* after  # the first whose symbol is equal or greater


cdef inline void add_count(Tally* tally, int64_t count) noexcept nogil:
    tally.total += count
    tally.kinds[min(max(count, 1), 3)] += 1


cdef inline const Entry* entry_at(const Entries* entries, int64_t number) noexcept nogil:
    cdef const Entry* entry = entries.each + number
    touch_all(&entries.pages, entry, &entry.tally.kinds[3])
    return entry


cdef inline const Entry* root_entry(const Entries* entries, bint anchored) noexcept nogil:
    return entry_at(entries, entries.count - (1 if anchored else 2))


cdef inline int64_t first_child(const Entries* entries, const Entry* parent) noexcept nogil:
    return min(max(parent.first_child, 0), entries.count - 1)


cdef inline int64_t child_count(const Entries* entries, const Entry* parent) noexcept nogil:
    return min(<int64_t>parent.children, entries.count - 1 - first_child(entries, parent))


cdef inline void begin_lookup(
    const Entries* entries, Lookup* lookup, const Entry* parent, int64_t symbol
) noexcept nogil:
    cdef const uint32_t* guide
    lookup.symbol, lookup.size = symbol, child_count(entries, parent) + 1
    lookup.first = lookup.at = first_child(entries, parent)
    lookup.stop = lookup.first + lookup.size - 1
    if parent == entries.each + entries.count - 2:
        guide = entries.guide + min(symbol // GUIDE_STEP, entries.guide_count - 2)
        touch_all(&entries.pages, guide, guide + 1)
        lookup.at = min(lookup.first + guide[0], lookup.stop)
        lookup.size = min(lookup.first + guide[1], lookup.stop) - lookup.at + 1
    prefetch(entries.symbols + lookup.at + (lookup.size >> 1))


cdef inline bint halve(const Entries* entries, Lookup* lookup) noexcept nogil:
    """Take one step of an unfinished binary search, and return whether more steps remain."""
    cdef int64_t half = lookup.size >> 1
    lookup.at += half * (entries.symbols[lookup.at + half - 1] < lookup.symbol)
    lookup.size -= half
    prefetch(entries.symbols + lookup.at + (lookup.size >> 1))
    return lookup.size > 1


cdef inline void look_up_together(
    const Entries* entries, Lookup* lookups, int64_t count, Lookup** busy
) noexcept nogil:
    """Run the searches in lockstep. `busy` must have room for `count` pointers."""
    cdef Lookup* lookup
    cdef int64_t i, remaining, waiting = 0
    for i in range(count):
        busy[waiting] = lookups + i
        waiting += lookups[i].size > 1
    while waiting:
        remaining, waiting = waiting, 0
        for i in range(remaining):
            busy[waiting] = lookup = busy[i]
            waiting += halve(entries, lookup)
    for i in range(count):
        lookup = lookups + i
        prefetch(entries.each + lookup.at)
        prefetch(entries.each + lookup.at - (entries.symbols[lookup.at] != lookup.symbol))


cdef inline Around around(const Entries* entries, const Lookup* lookup) noexcept nogil:
    """Return the entries around a finished search. Checking their two symbols verifies it."""
    cdef Around near
    near.before = near.after = NULL
    if lookup.at < lookup.stop:
        touch(&entries.pages, entries.symbols + lookup.at)
        near.after = entry_at(entries, lookup.at)
        if near.after.symbol == lookup.symbol:
            return near
    if lookup.at > lookup.first:
        touch(&entries.pages, entries.symbols + lookup.at - 1)
        near.before = entry_at(entries, lookup.at - 1)
    return near


cdef inline const Entry* child_entry(
    const Entries* entries, const Entry* parent, int64_t symbol
) noexcept nogil:
    """Return the entry of a child that is known to be heavy."""
    cdef Lookup lookup
    begin_lookup(entries, &lookup, parent, symbol)
    while lookup.size > 1:
        halve(entries, &lookup)
    return around(entries, &lookup).after


cdef inline const Entry* entry_of(const Entries* entries, const Node* node) noexcept nogil:
    """Find a heavy node's entry without its parent, by descending from the root by row number."""
    cdef const Entry* entry = root_entry(entries, is_anchored(node))
    cdef int64_t end = end_of(node), at, size, half
    for _ in range(node.length):
        at, size = first_child(entries, entry), child_count(entries, entry)
        while size > 1:
            half = size >> 1
            at += half if entry_at(entries, at + half - 1).end < end else 0
            size -= half
        entry = entry_at(entries, at)
    return entry
