# Finds the groups that end in a block of ties. _ngram_sizes.pyx defines ties and groups. `top` is
# the level of the tie before the block.

from libc.stdint cimport int64_t, uint64_t

from ...support._machine cimport highest_bit, lowest_bit


cdef enum:
    BLOCK = 1024  # rows
    FEW_LEVELS = 64  # so that one word has a bit for each level


cdef struct Tie:
    int64_t level
    int64_t row


cdef struct Group:
    int64_t level
    int64_t outer  # the level of the enclosing group
    int64_t size


cdef struct Sweep:  # the ties passed so far that are lower than all the ties after them
    uint64_t levels
    int64_t rows[FEW_LEVELS]  # the nearest at each level


cdef inline int64_t choose(bint condition, int64_t yes, int64_t no) noexcept nogil:
    return no ^ ((yes ^ no) & -<int64_t>condition)


cdef inline int64_t close_by_stack(
    const Tie* ties, int64_t size, int64_t top, Tie* open, Group* closed
) noexcept nogil:
    """Close groups with a stack: a lower tie closes those above it, and a higher one opens one."""
    cdef int64_t i, level, row, count = 0, outer = open[top].level, first = open[top].row
    cdef bint rises, returns
    for i in range(size):
        level, row = ties[i].level, ties[i].row
        while outer > level:
            closed[count] = Group(top, outer, row - first)
            count += 1
            top, outer, first = outer, open[outer].level, open[outer].row
        closed[count] = Group(top, max(outer, level), row - first)
        rises, returns = level > top, level == outer
        count += level < top
        first = choose(returns, open[level].row, choose(rises, row - 1, first))
        outer = choose(returns, open[level].level, choose(rises, top, outer))
        open[level] = Tie(outer, first)
        top = level
    return count


cdef inline uint64_t below(uint64_t levels, int64_t level) noexcept nogil:
    return levels & ((<uint64_t>1 << level) - 1)


cdef inline int64_t close_by_sweeps(
    const Tie* ties, int64_t size, int64_t top, Sweep* behind, Group* closed
) noexcept nogil:
    """Close groups without unpredictable branches, when there are at most FEW_LEVELS levels.

    A group extends from the nearest lower tie on one side to that on the other. A backward sweep
    finds the ends, and a forward one the starts. An end at row -1 is in a later block.
    """
    cdef Tie ends[BLOCK + 2]
    cdef int64_t later_rows[FEW_LEVELS]
    cdef uint64_t later = 0, earlier = behind.levels | 1, unfinished = earlier - 1
    cdef int64_t i, level, lower, outer = 0, count = 0
    later_rows[0] = -1
    for i in reversed(range(size)):
        level = ties[i].level
        later = below(later, level)
        lower = highest_bit(later | 1)
        ends[i] = Tie(lower, later_rows[lower])
        later |= <uint64_t>1 << level
        later_rows[level] = ties[i].row
    while unfinished:  # the groups that earlier blocks began
        level = lowest_bit(unfinished)
        lower = highest_bit(below(later, level) | 1)
        closed[count] = Group(level, max(outer, lower), later_rows[lower] - behind.rows[outer])
        count += later_rows[lower] >= 0
        outer, unfinished = level, unfinished & (unfinished - 1)
    for i in range(size):
        behind.rows[top] = ties[i].row - 1
        top = ties[i].level
        earlier &= (<uint64_t>2 << top) - 1
        outer = highest_bit(earlier)  # `top` itself, if this tie's group has begun already
        earlier |= <uint64_t>1 << top
        closed[count] = Group(top, max(outer, ends[i].level), ends[i].row - behind.rows[outer])
        count += (outer != top) & (ends[i].row >= 0)
    behind.levels = earlier
    return count
