# Kneser-Ney's counts for light (rare) contexts, computed from their few rows.

from libc.stdint cimport int64_t, uint32_t

from ..suffixes._context_tree cimport HEAVY, Node, is_anchored, list_around, list_before
from ._context_trie cimport Tally, add_count


cdef inline bint continues(const Node* node, int64_t order) noexcept nogil:
    """Return whether Kneser-Ney uses the node's continuation count, not its frequency."""
    return node.length < order and not is_anchored(node)


cdef inline int64_t different(const uint32_t* symbols, int64_t size) noexcept nogil:
    cdef int64_t i, j, count = 0
    cdef bint seen
    for i in range(size):
        seen = False
        for j in range(i):
            seen |= symbols[j] == symbols[i]
        count += not seen
    return count


cdef inline int64_t few_before(const Node* node) noexcept nogil:
    """Count the distinct symbols that precede a node that is neither heavy nor anchored."""
    cdef uint32_t before[HEAVY]
    return 1 if node.size == 1 else different(before, list_before(node, before))


cdef inline int64_t tally_few(const Node* node, int64_t order, Tally* tally) noexcept nogil:
    """Add the counts of a light node's children to a tally, and return the node's own count."""
    cdef uint32_t before[HEAVY]
    cdef uint32_t after[HEAVY]
    cdef int64_t at, size, start = 0
    cdef bint deeper = continues(node, order - 1)
    if node.size == 1:
        add_count(tally, 1)
        return 1
    size = list_around(node, before, after)
    for at in range(1, size + 1):
        if at == size or after[at] != after[start]:
            add_count(tally, different(before + start, at - start) if deeper else at - start)
            start = at
    return different(before, size) if continues(node, order) else size
