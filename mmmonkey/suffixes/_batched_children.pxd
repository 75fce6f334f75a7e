# Finds a child of each of many nodes. The searches run in lockstep, so their cache misses overlap.

from libc.stdint cimport int64_t

from ..support._machine cimport prefetch
from ._part cimport SuffixArray, address_of, own_place, stored_token
from ._context_tree cimport (
    END, Node, Range, close_in, first_after, goes_on, is_anchored, position_of, prefetch_after,
    prefetch_position,
)


cdef struct Narrowing:
    const Node* parent
    Node* child  # starts with its symbol and with ranges that enclose it, which are then narrowed
    int64_t most  # an upper bound on the child's number of rows
    int64_t own  # the current search seeks the first of `rows` whose next symbol is at least this
    Range rows
    int64_t position  # of the token that the search will read next


cdef inline void begin_narrowing(
    Narrowing* lane, const Node* parent, int64_t symbol, Node* child
) noexcept nogil:
    cdef int64_t i
    lane.parent, lane.child, lane.most = parent, child, parent.size
    child.sa, child.openings = parent.sa, parent.openings
    child.length, child.symbol = parent.length + 1, symbol
    child.size, child.rowless = parent.rowless if symbol == END else 0, 0
    for i in range(parent.parts):
        child.ranges[i] = parent.ranges[i]


cdef inline void narrow_together(Narrowing* lanes, int64_t count, Narrowing** busy) noexcept nogil:
    """Do the work of `narrow` for every lane. `busy` is scratch space for `count` pointers."""
    cdef Narrowing* lane
    cdef int64_t part, i, waiting
    for part in range(lanes.parent.parts if count else 0):
        for i in range(count):
            busy[i] = lane = lanes + i
            lane.own = own_place(&lane.parent.sa[part], lane.child.symbol)
            lane.rows = lane.child.ranges[part]
        bisect_together(busy, count, part)
        for i in range(count):
            lane = lanes + i
            if lane.rows.low < lane.child.ranges[part].high:
                prefetch_after(lane.parent, part, lane.rows.low)
                prefetch(lane.parent.sa[part].lcp + lane.rows.low)
        waiting = 0
        for i in range(count):
            busy[waiting] = lanes + i
            waiting += look_for_end(lanes + i, part)
        bisect_together(busy, waiting, part)
        for i in range(count):
            lane = lanes + i
            lane.child.ranges[part].high = lane.rows.low
            lane.child.size += lane.rows.low - lane.child.ranges[part].low


cdef inline bint look_for_end(Narrowing* lane, int64_t part) noexcept nogil:
    """Seek the child's end from its first row. Return True if that needs another search."""
    cdef const Node* parent = lane.parent
    cdef int64_t low = lane.rows.low, high = lane.child.ranges[part].high
    lane.child.ranges[part].low = low
    if not goes_on(parent, part, Range(low, high), lane.child.symbol, lane.own):
        return False
    high = min(high, low + lane.most)
    if parent.length and lane.own != END and not is_anchored(parent):
        lane.rows.low = first_after(&parent.sa[part], low, high, parent.length, lane.own)
        return False
    lane.own, lane.rows = lane.own + 1, Range(low + 1, high)
    return True


cdef inline void bisect_together(Narrowing** busy, int64_t count, int64_t part) noexcept nogil:
    """Binary search in all lanes at once, leaving each `rows.low` at the row that it seeks."""
    cdef Narrowing* lane
    cdef int64_t i, row, waiting = 0
    cdef bint before
    cdef const SuffixArray* sa
    for i in range(count):
        busy[waiting] = lane = busy[i]
        close_in(lane.parent, part, lane.own, &lane.rows)
        waiting += ask_for_middle(lane, part)
    while waiting:
        sa = &busy[0].parent.sa[part]
        for i in range(waiting):
            lane = busy[i]
            lane.position = position_of(lane.parent, part, middle_of(lane)) + lane.parent.length
            prefetch(address_of(sa, lane.position))
        count, waiting = waiting, 0
        for i in range(count):
            busy[waiting] = lane = busy[i]
            row = middle_of(lane)
            before = stored_token(sa, lane.position) < lane.own
            # This uses arithmetic, since a branch would be mispredicted half the time.
            lane.rows.low += before * (row + 1 - lane.rows.low)
            lane.rows.high = row + before * (lane.rows.high - row)
            waiting += ask_for_middle(lane, part)


cdef inline int64_t middle_of(const Narrowing* lane) noexcept nogil:
    return (lane.rows.low + lane.rows.high) >> 1


cdef inline bint ask_for_middle(const Narrowing* lane, int64_t part) noexcept nogil:
    """Prefetch the middle row's position, and return whether any rows are left to search."""
    prefetch_position(lane.parent, part, middle_of(lane))
    return lane.rows.low < lane.rows.high
