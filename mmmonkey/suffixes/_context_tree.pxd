# The suffix array viewed as a trie. A node is a sequence of tokens, with its range of rows in each
# part. A node may be anchored to the start of a document. Its rows then index the part's openings:
# the suffixes that start a document, in sorted order.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..support._machine cimport prefetch
from ..support._pages cimport Pages, unlikely
from ..support._random cimport random_below
from ._successors cimport end_of_like, first_with
from ._number_column cimport Numbers, number_address, number_at
from ._part cimport (
    KEY_SHIFT, Parts, SuffixArray, address_of, common_length, common_token_at, first_row, in_common,
    own_place, peek_suffix, prefetch_suffix, row_token, stored_key, suffix_at, token_at,
)
from ._binary_search cimport NEAR, Search, divide_up, end_of_run, first_key_above


cdef enum:
    END = 0  # the end of a document, as a node's last symbol
    HEAVY = 32  # a node with this many rows is always heavy
    SHORT = 5  # tokens
    HEAVY_IF_SHORT = 8
    FETCH_AHEAD = 48  # rows


cdef struct Range:
    int64_t low
    int64_t high


cdef struct Node:
    const SuffixArray* sa  # of each part
    const Numbers* openings  # of each part; NULL unless the node is anchored
    Range* ranges  # its rows in each part, or an empty range where they would be
    int64_t parts
    int64_t length
    int64_t symbol  # its last symbol
    int64_t size
    int64_t rowless  # document ends, which follow the empty context but have no rows


cdef struct RowCursor:  # a place among a node's rows
    int64_t part
    int64_t row


cdef class Tree:
    cdef Parts parts
    cdef Pages pages
    cdef object arrays, buffer
    cdef Numbers* openings
    cdef readonly int64_t documents, symbols

    cdef void root(self, Node* node, bint anchored) noexcept nogil
    cdef bint has(self, int64_t symbol) noexcept nogil
    cdef int confirm_files(self) except -1


cdef class Nodes:
    cdef object buffer
    cdef Node* each


cdef inline bint is_anchored(const Node* node) noexcept nogil:
    return node.openings != NULL


cdef inline bint is_heavy(const Node* node) noexcept nogil:
    """Return whether a model looks up the node's statistics instead of reading its rows.

    Short nodes are the most used and the fewest, so they need fewer rows. A root is heavy.
    """
    if node.length > SHORT:
        return node.size >= HEAVY
    return node.size >= HEAVY_IF_SHORT or node.length == 0


cdef inline void set_rows(Node* node, const Search* searches, int64_t length) noexcept nogil:
    """Turn a root into the node that `searches` found, with one search for each part."""
    cdef int64_t i
    node.length, node.size, node.rowless = length, 0, 0
    for i in range(node.parts):
        node.ranges[i] = Range(searches[i].low, searches[i].high)
        node.size += searches[i].high - searches[i].low


cdef inline int64_t end_of(const Node* node) noexcept nogil:
    """Return where the node's rows would end if all the parts were one suffix array."""
    cdef int64_t i, end = 0
    for i in range(node.parts):
        end += node.ranges[i].high
    return end


cdef inline int64_t first_part(const Node* node) noexcept nogil:
    """Find the first part in which a node that occurs has a row."""
    cdef int64_t i = 0
    while i + 1 < node.parts and node.ranges[i].low == node.ranges[i].high:
        i += 1
    return i


cdef inline size_t first_row_name(const Node* node) noexcept nogil:
    """Return an id for the node's first row that is unique across all parts."""
    cdef int64_t part = first_part(node)
    return node.sa[part].name + node.ranges[part].low


cdef inline int64_t row_count(const Node* node, int64_t part) noexcept nogil:
    """Return the number of openings in the part if the node is anchored, or else of rows."""
    return node.openings[part].count if is_anchored(node) else node.sa[part].count


cdef inline int64_t position_of(const Node* node, int64_t part, int64_t row) noexcept nogil:
    if is_anchored(node):
        return number_at(&node.openings[part], row)
    return suffix_at(&node.sa[part], row)


cdef inline int64_t token_after(const Node* node, int64_t part, int64_t row) noexcept nogil:
    """Return the token that follows the node in one of its rows, in the part's numbering."""
    if is_anchored(node):
        return token_at(&node.sa[part], position_of(node, part, row) + node.length)
    return row_token(&node.sa[part], row, node.length)


cdef inline int64_t symbol_after(const Node* node, int64_t part, int64_t row) noexcept nogil:
    """Return the token that follows the node in one of its rows, in the corpus's numbering."""
    return in_common(&node.sa[part], token_after(node, part, row))


cdef inline void prefetch_position(const Node* node, int64_t part, int64_t row) noexcept nogil:
    if is_anchored(node):
        prefetch(number_address(&node.openings[part], row))
    else:
        prefetch_suffix(&node.sa[part], row)


cdef inline void prefetch_after(const Node* node, int64_t part, int64_t row) noexcept nogil:
    cdef const SuffixArray* sa = &node.sa[part]
    cdef int64_t at = position_of(node, part, row) if is_anchored(node) else peek_suffix(sa, row)
    prefetch(address_of(sa, at + node.length))


cdef inline int64_t symbol_before(const SuffixArray* sa, int64_t row) noexcept nogil:
    cdef int64_t position = suffix_at(sa, row)
    return common_token_at(sa, position - 1) if sa.origin + position else 0


cdef inline int64_t lone_length(const Node* node, int64_t limit) noexcept nogil:
    """Count the tokens from a node's one occurrence to the end of its document, up to `limit`."""
    cdef int64_t part = first_part(node), position = position_of(node, part, node.ranges[part].low)
    return common_length(&node.sa[part], position, position, node.length, limit)


cdef inline RowCursor first_cursor(const Node* node) noexcept nogil:
    return RowCursor(0, node.ranges.low)


cdef inline int64_t next_before(const Node* node, RowCursor* at) noexcept nogil:
    """Return the symbol before the next row of an unanchored node, or -1 after its last row."""
    while at.row >= node.ranges[at.part].high:
        if at.part + 1 == node.parts:
            return -1
        at[0] = RowCursor(at.part + 1, node.ranges[at.part + 1].low)
    cdef const SuffixArray* sa = &node.sa[at.part]
    prefetch(address_of(sa, peek_suffix(sa, min(at.row + FETCH_AHEAD, sa.count - 1)) - 1))
    at.row += 1
    return symbol_before(sa, at.row - 1)


cdef inline int64_t list_before(const Node* node, uint32_t* before) noexcept nogil:
    """List the symbol before each row of a light, unanchored node, and return their number."""
    cdef int64_t i, row, size = 0
    for i in range(node.parts):
        for row in range(node.ranges[i].low, node.ranges[i].high):
            before[size] = symbol_before(&node.sa[i], row)
            size += 1
    return size


cdef inline int64_t list_around(const Node* node, uint32_t* before, uint32_t* after) noexcept nogil:
    """List the symbols on both sides of each row of a light node, sorted by those after it."""
    cdef uint32_t symbol
    cdef int64_t i, row, at, size = 0
    for i in range(node.parts):
        for row in range(node.ranges[i].low, node.ranges[i].high):
            symbol, at = symbol_after(node, i, row), size
            while at and after[at - 1] > symbol:  # only the rows of a later part ever move
                before[at], after[at] = before[at - 1], after[at - 1]
                at -= 1
            before[at] = 0 if is_anchored(node) else symbol_before(&node.sa[i], row)
            after[at] = symbol
            size += 1
    return size


cdef inline int64_t draw_row(
    const Range* ranges, int64_t parts, int64_t total, uint64_t* state, int64_t* row
) noexcept nogil:
    """Draw one of `total` occurrences uniformly. Return its part, or -1 if it is in no range."""
    cdef int64_t drawn = random_below(state, total), part
    for part in range(parts):
        row[0] = ranges[part].low + drawn
        if row[0] < ranges[part].high:
            return part
        drawn = row[0] - ranges[part].high
    return -1


cdef inline int64_t draw_symbol(const Node* node, uint64_t* state) noexcept nogil:
    """Draw a symbol that follows the node, in proportion to its count."""
    cdef int64_t row = 0, part = draw_row(node.ranges, node.parts, node.size, state, &row)
    return symbol_after(node, part, row) if part >= 0 else END


cdef inline void close_in_by_keys(
    const SuffixArray* sa, int64_t depth, int64_t symbol, Range* rows
) noexcept nogil:
    """Narrow `rows` for `first_from` without reading text. The answer is in them, or their end."""
    cdef int64_t at, shift = 64 - depth * sa.key_bits, low = rows.low, high = rows.high
    cdef uint64_t key
    if symbol == END or symbol >= sa.symbols:
        rows.low = rows.high = high if symbol else low
    elif depth == 0:
        rows.low = rows.high = min(max(first_row(sa, symbol), low), high)
    elif depth <= sa.key_tokens and high - low > NEAR:
        at = divide_up(low, KEY_SHIFT)
        key = (stored_key(sa, at) >> shift >> sa.key_bits << sa.key_bits | symbol) << shift
        at = first_key_above(sa, key - 1, at, divide_up(high, KEY_SHIFT))
        rows.low, rows.high = max(low, ((at - 1) << KEY_SHIFT) + 1), min(high, at << KEY_SHIFT)


cdef inline void close_in(const Node* node, int64_t part, int64_t own, Range* rows) noexcept nogil:
    """Narrow some rows of any node without reading text. An anchored node has no keys to use."""
    if not is_anchored(node):
        close_in_by_keys(&node.sa[part], node.length, own, rows)
    elif own == END:
        rows.high = rows.low


cdef inline int64_t first_from(
    const SuffixArray* sa, int64_t low, int64_t high, int64_t depth, int64_t symbol
) noexcept nogil:
    """Return the first row with at least `symbol` at `depth`. The rows agree before `depth`."""
    cdef Range rows = Range(low, high)
    cdef int64_t at
    close_in_by_keys(sa, depth, symbol, &rows)
    low, high = rows.low, rows.high
    if unlikely(sa.compact != NULL):
        return first_with(sa.compact, low, high, depth, symbol)
    while low < high:
        at = (low + high) >> 1
        low, high = (at + 1, high) if row_token(sa, at, depth) < symbol else (low, at)
    return low


cdef inline int64_t first_after(
    const SuffixArray* sa, int64_t row, int64_t high, int64_t depth, int64_t symbol
) noexcept nogil:
    """Return the end of the rows that, like `row`, have `symbol` at `depth`.

    All the rows up to `high` must agree before `depth`.
    """
    if unlikely(sa.compact != NULL) and symbol != END:
        return end_of_like(sa.compact, row, high, depth + 1)
    if symbol != END:
        return end_of_run(sa, row, high, depth, depth + 1, NEAR)
    # The LCP array does not count the end of a document as a shared token.
    if row + 1 < high and row_token(sa, row + 1, depth) != END:
        return row + 1
    return first_from(sa, row + 1, high, depth, END + 1)


cdef inline int64_t start_of_child(
    const Node* parent, int64_t part, int64_t low, int64_t own
) noexcept nogil:
    """Return the parent's first row from `low` whose next token is at least the part's `own`."""
    cdef int64_t high = parent.ranges[part].high, middle
    if not is_anchored(parent):
        return first_from(&parent.sa[part], low, high, parent.length, own)
    while low < high:  # openings have neither keys nor an LCP array
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if token_after(parent, part, middle) < own else (low, middle)
    return low


cdef inline void keep_children(Node* root, int64_t first, int64_t stop) noexcept nogil:
    """Restrict a root to the rows whose first symbol is in `range(first, stop)`."""
    cdef int64_t i
    root.rowless = 0
    for i in range(root.parts):
        root.ranges[i] = Range(
            start_of_child(root, i, 0, own_place(&root.sa[i], first)),
            start_of_child(root, i, 0, own_place(&root.sa[i], stop)),
        )


cdef inline int64_t end_of_child(
    const Node* parent, int64_t part, int64_t row, int64_t own
) noexcept nogil:
    """Return the end of the parent's rows whose next token is `own`, as that of `row` is."""
    cdef int64_t high = parent.ranges[part].high
    if not is_anchored(parent):
        return first_after(&parent.sa[part], row, high, parent.length, own)
    if row + 1 < high and token_after(parent, part, row + 1) != own:
        return row + 1
    return start_of_child(parent, part, row + 1, own + 1)


cdef inline bint goes_on(
    const Node* parent, int64_t part, Range rows, int64_t symbol, int64_t own
) noexcept nogil:
    """Return whether the first of `rows` continues with `symbol`, which is `own` in the part."""
    cdef const SuffixArray* sa = &parent.sa[part]
    if rows.low >= rows.high or (sa.common and sa.common[own] != symbol):
        return False
    if parent.length == 0 and not is_anchored(parent):
        return rows.low < first_row(sa, own + 1)
    return token_after(parent, part, rows.low) == own


cdef inline void begin_children(const Node* parent, Node* child) noexcept nogil:
    cdef int64_t i
    child.sa, child.openings = parent.sa, parent.openings
    child.length, child.symbol = parent.length + 1, -1
    child.size = child.rowless = 0
    for i in range(parent.parts):
        child.ranges[i].low = child.ranges[i].high = parent.ranges[i].low


cdef inline bint narrow(const Node* parent, int64_t symbol, Node* child) noexcept nogil:
    """Set `child` to the parent extended by `symbol`, and return whether that occurs."""
    cdef const SuffixArray* sa
    cdef int64_t i, own, low, high
    begin_children(parent, child)
    child.symbol, child.size = symbol, parent.rowless if symbol == END else 0
    for i in range(parent.parts):
        sa, high = &parent.sa[i], parent.ranges[i].high
        own = own_place(sa, symbol)
        low = start_of_child(parent, i, parent.ranges[i].low, own)
        if not goes_on(parent, i, Range(low, high), symbol, own):
            high = low
        elif parent.length == 0 and not is_anchored(parent):
            high = first_from(sa, low, high, 0, own + 1)
        else:
            high = end_of_child(parent, i, low, own)
        child.ranges[i] = Range(low, high)
        child.size += high - low
    return child.size > 0


cdef inline bint next_child(const Node* parent, Node* child) noexcept nogil:
    """Advance `child` to the next child, if there is one. Call `begin_children` first."""
    cdef int64_t i, row, high, least = -1, symbol
    if child.symbol < 0 and parent.rowless:
        child.symbol, child.size = END, parent.rowless
        return True
    for i in range(parent.parts):
        row = child.ranges[i].high
        if row < parent.ranges[i].high:
            symbol = symbol_after(parent, i, row)
            least = symbol if least < 0 else min(least, symbol)
    child.symbol, child.size = least, 0
    for i in range(parent.parts):
        row, high = child.ranges[i].high, parent.ranges[i].high
        child.ranges[i].low = row
        if row < high and least == symbol_after(parent, i, row):
            child.ranges[i].high = end_of_child(parent, i, row, token_after(parent, i, row))
            child.size += child.ranges[i].high - row
            prefetch_after(parent, i, min(child.ranges[i].high + 4, high - 1))
    return least >= 0


cdef inline void prefetch_rows(const Node* node) noexcept nogil:
    cdef int64_t i, row
    for i in range(node.parts):
        for row in range(node.ranges[i].low, node.ranges[i].high):
            prefetch_after(node, i, row)


cdef inline void prefetch_past(const Node* parent, const Node* child) noexcept nogil:
    """Prefetch the rows after a child. Called for each child, this covers all the light ones."""
    cdef int64_t i, row, low, high
    for i in range(parent.parts):
        low, high = child.ranges[i].low, child.ranges[i].high
        for row in range(max(low + HEAVY, high), min(high + HEAVY, parent.ranges[i].high)):
            prefetch_after(parent, i, row)
