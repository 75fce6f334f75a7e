"""Queries on a compact part, which stores no tokens, no suffix array and no LCP array.

It is a compressed suffix array (Grossi and Vitter, 2000; Sadakane, 2003). Each position has a rank:
first the document ends, in order, and then the rows. A rank's successor (Ψ) is the rank of the next
position, so following successors spells a row's text. The successors increase among rows with the
same first token, so a search runs backward through the query, with one look-up a token.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ..support._machine cimport load32, load64, prefetch
from ..support._pages cimport is_cold, is_damaged, mark_senseless, touch_all
from ._gap_sequence cimport (
    BLOCK_SHIFT, GROUP_SHIFT, Decoder, ask_for_entry, decoder_of, finish, lowest, places_between,
    value_at,
)
from ._number_column cimport number_address, number_at


cdef enum:
    NEAR = 32  # the most tokens to walk; a further one is read by its position, through the cache
    FAR = 256  # the longest context that is decoded in order to search for it


cdef inline int64_t successor(const Compact* part, int64_t rank) noexcept nogil:
    return min(value_at(&part.successors, rank), part.successors.count - 1)


cdef void step_together(const Compact* part, int64_t* ranks, int64_t count) noexcept nogil:
    """Replace up to TOGETHER ranks by their successors, overlapping their cache misses."""
    cdef Decoder decoders[TOGETHER]
    cdef int64_t i, last = part.successors.count - 1
    cdef bint cold = is_cold()
    for i in range(count):
        ask_for_entry(&part.successors, ranks[i], cold)
    for i in range(count):
        decoders[i] = decoder_of(&part.successors, ranks[i] >> BLOCK_SHIFT)
    for i in range(count):
        ranks[i] = min(finish(&part.successors, decoders + i, ranks[i]), last)
        prefetch(part.successors.groups + 2 * (ranks[i] >> (BLOCK_SHIFT + GROUP_SHIFT)))


cdef inline int64_t first_rank(const Compact* part, int64_t symbol) noexcept nogil:
    return min(part.ends + number_at(&part.first_rows, symbol), part.successors.count)


cdef int64_t symbol_of(const Compact* part, int64_t rank) noexcept nogil:
    """Return a rank's first symbol. Only the two entries that bracket it need a page check."""
    cdef const uint8_t* firsts = part.first_rows.data
    cdef int64_t at = 0, size = part.symbols, half, first, row = rank - part.ends
    while size > 1:
        half = size >> 1
        if part.first_rows.wide:
            first = load64(firsts + 8 * (at + half))
        else:
            first = load32(firsts + 4 * (at + half))
        at += half if first <= row else 0
        size -= half
    firsts = number_address(&part.first_rows, at)
    touch_all(&part.first_rows.pages, firsts, number_address(&part.first_rows, at + 1))
    return at


cdef inline void prepend(
    const Compact* part, int64_t symbol, int64_t* low, int64_t* high
) noexcept nogil:
    """Take one backward-search step: from the ranks of a text to those of `symbol` + that text."""
    if 0 < symbol < part.symbols:
        places_between(
            &part.successors, first_rank(part, symbol), first_rank(part, symbol + 1), low, high
        )
    else:
        high[0] = low[0]


cdef int64_t longest_ending(
    const Compact* part, const uint32_t* end, int64_t most, int64_t* low, int64_t* high
) noexcept nogil:
    """Return how many of the last `most` tokens match in the part, and store the match's rows."""
    cdef int64_t length = 0, first = 0, stop = 0, symbol
    low[0], high[0] = 0, part.successors.count - part.ends
    while length < most and 0 < end[-1 - length] < part.symbols:
        symbol = end[-1 - length]
        if length:
            prepend(part, symbol, &first, &stop)
        else:
            first, stop = first_rank(part, symbol), first_rank(part, symbol + 1)
        if first >= stop:
            break
        low[0], high[0], length = first - part.ends, stop - part.ends, length + 1
    return length


cdef void rows_with(
    const Compact* part, const uint32_t* query, int64_t length, int64_t* low, int64_t* high
) noexcept nogil:
    """Store in `low` and `high` the range of rows that begin with the query."""
    if longest_ending(part, query + length, length, low, high) < length:
        low[0] = high[0] = 0


cdef void spell(const Compact* part, int64_t row, int64_t length, uint32_t* text) noexcept nogil:
    cdef int64_t i, rank = row + part.ends
    for i in range(length):
        rank = successor(part, rank) if i else rank
        text[i] = symbol_of(part, rank)


cdef int64_t first_going_on(
    const Compact* part, const uint32_t* context, int64_t length, int64_t symbol
) noexcept nogil:
    """Return the first row that does not sort before the context followed by `symbol`."""
    cdef int64_t rank = first_rank(part, min(symbol, part.symbols)), same, i
    for i in range(length - 1, -1, -1):
        same = rank
        prepend(part, context[i], &rank, &same)
    return rank - part.ends


cdef int64_t first_with(
    const Compact* part, int64_t low, int64_t high, int64_t depth, int64_t symbol
) noexcept nogil:
    """Return the first row with at least `symbol` at `depth`. The rows agree before `depth`."""
    cdef uint32_t context[FAR]
    cdef int64_t step = 1, middle
    if depth > NEAR or high - low <= 2:  # such rows usually all have the same next token
        if low >= high or symbol_in_row(part, low, depth) >= symbol:
            return low
        if high - low == 1 or symbol_in_row(part, high - 1, depth) < symbol:
            return high
        if high - low == 2:
            return low + 1
    if depth <= FAR:
        spell(part, low, depth, context)
        return min(max(first_going_on(part, context, depth, symbol), low), high)
    # In a periodic text, rows drop out one at a time from either end, so gallop from both.
    while low < high:
        middle = low + step if step > 0 else high - 1 + step
        middle = middle if 2 * max(step, -step) < high - low else (low + high) >> 1
        if symbol_in_row(part, middle, depth) < symbol:
            low = middle + 1
        else:
            high = middle
        step = -step if step > 0 else -2 * step
    return low


cdef int64_t end_of_like(
    const Compact* part, int64_t row, int64_t high, int64_t length
) noexcept nogil:
    """Return the first row after `row` that differs in its first `length` tokens, or `high`.

    All the rows up to `high` must share the first `length - 1` tokens.
    """
    cdef uint32_t text[NEAR]
    cdef int64_t depth = length - 1
    if row + 1 >= high:
        return high
    if length > NEAR:
        return first_with(part, row + 1, high, depth, symbol_in_row(part, row, depth) + 1)
    spell(part, row, length, text)
    return min(max(first_going_on(part, text, depth, text[depth] + <int64_t>1), row + 1), high)


cdef int64_t symbol_in_row(const Compact* part, int64_t row, int64_t depth) noexcept nogil:
    if depth > NEAR:
        return symbol_at(part, position_of_row(part, row) + depth)
    return symbol_of(part, rank_after(part, row, depth))


cdef int64_t rank_after(const Compact* part, int64_t row, int64_t depth) noexcept nogil:
    """Return the rank of the position `depth` tokens into a row."""
    cdef int64_t rank = min(row + part.ends, part.successors.count - 1)
    for _ in range(depth):
        rank = successor(part, rank)
    return rank


cdef int64_t walk_on(const Compact* part, int64_t* rank) noexcept nogil:
    """Return a rank's first symbol, and move to its successor."""
    cdef int64_t symbol = symbol_of(part, rank[0])
    rank[0] = successor(part, rank[0])
    return symbol


cdef list read_row(const Compact* part, int64_t row, int64_t most):
    """Return a row's first `most` symbols, or fewer if its document ends sooner."""
    cdef int64_t rank = min(row + part.ends, part.successors.count - 1)
    symbols = []
    while len(symbols) < most and rank >= part.ends and not is_lost(part, len(symbols)):
        symbols.append(symbol_of(part, rank))
        rank = successor(part, rank)
    return symbols


cdef int64_t shared_by_rows(const Compact* part, int64_t row, int64_t limit) noexcept nogil:
    """Return a row's LCP with the row above, up to `limit`."""
    cdef int64_t length, symbol, rank = row + part.ends, above = rank - 1
    for length in range(limit):
        symbol = symbol_of(part, above)
        if not symbol or rank >= first_rank(part, symbol + 1):
            return length
        rank, above = successor(part, rank), successor(part, above)
    return limit


cdef int64_t position_of_row(const Compact* part, int64_t row) noexcept nogil:
    cdef int64_t count = part.successors.count, rank = min(row + part.ends, count - 1), steps = 0
    cdef int64_t position = recalled(part.position_memos, row)
    if position >= 0:
        return position
    while sample_of(rank, part.spacing) < 0 and not is_lost(part, steps):
        rank, steps = successor(part, rank), steps + 1
    position = packed_at(part, part.positions, max(sample_of(rank, part.spacing), 0))
    position = (position + 2 * count - steps) % count
    remember(part.position_memos, row, position)
    return position


cdef bint is_lost(const Compact* part, int64_t steps) noexcept nogil:
    """Return whether a walk must stop. Valid successors reach every rank; damaged ones may not."""
    if steps < part.successors.count:
        return is_damaged(&part.successors.pages)
    mark_senseless(&part.successors.pages)
    return True


cdef int64_t symbol_at(const Compact* part, int64_t position) noexcept nogil:
    """Return the symbol at a position. Cache its whole sample interval, which is read next."""
    cdef int64_t count = part.successors.count, sample = position >> part.spacing, at, rank, own
    if not 0 <= position < count:
        return 0
    cdef int64_t symbol = recalled(part.symbol_memos, position)
    if symbol >= 0:
        return min(symbol, part.symbols - 1)
    rank = packed_at(part, part.ranks, sample)
    for at in range(sample << part.spacing, min((sample + 1) << part.spacing, count)):
        own, rank = symbol_of(part, rank), successor(part, rank)
        remember(part.symbol_memos, at, own)
        symbol = own if at == position else symbol
    return symbol


cdef int64_t packed_at(const Compact* part, const uint8_t* column, int64_t i) noexcept nogil:
    cdef int64_t bit = i * part.bits
    touch_all(&part.successors.pages, column + (bit >> 3), column + (bit >> 3) + 7)
    bit = load64(column + (bit >> 3)) >> (bit & 7) & part.successors.mask
    return min(bit, part.successors.count - 1)


cdef inline Memo* memo_for(Memo* memos, uint64_t key) noexcept nogil:
    """Return a key's slot. Adjacent keys stay together, and two texts seldom keep colliding."""
    return memos + lowest(key + ((key >> 8) * 0x9E3779B97F4A7C15ULL >> 56 << 8), MEMO_BITS)


cdef inline uint64_t proof_of(uint64_t key, uint64_t value) noexcept nogil:
    return (key + 1) * 0xC2B2AE3D27D4EB4FULL ^ value


cdef inline int64_t recalled(Memo* memos, int64_t key) noexcept nogil:
    cdef Memo memo = memo_for(memos, key)[0]
    return <int64_t>memo.value if memo.proof == proof_of(key, memo.value) else -1


cdef inline void remember(Memo* memos, int64_t key, int64_t value) noexcept nogil:
    memo_for(memos, key)[0] = Memo(value, proof_of(key, value))
