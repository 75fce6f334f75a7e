# Finds the rows that begin with a query, by binary search of a suffix array (Manber and Myers,
# 1993), shortened by a tree of keys and the LCP array. A search is split into steps, each of which
# prefetches the memory that the next one needs, so that a batch can overlap its cache misses.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ..support._machine cimport highest_bit, load64, lowest_bit, prefetch
from ..support._pages cimport touch_all, unlikely
from ._successors cimport rows_with
from ._part cimport (
    KEY_SHIFT, LEVEL_SHIFT, SATURATED, SuffixArray, address_of, common_length, first_row,
    peek_suffix, prefetch_suffix, row_token, stored_key, stored_suffix, stored_token,
)
from ._signed_column cimport context_around

cdef enum:
    NEAR = 64  # scanning this many rows of `lcp` is faster than fetching one row's text


cdef struct Search:
    const uint32_t* query
    int64_t length
    int64_t known  # every row from `low` to `high` begins with this much of the query
    int64_t low  # all matches lie from here...
    int64_t high  # ...to just before here
    int64_t hit  # a row that matches, or -1
    uint64_t key  # the first key above this one is sought
    int64_t key_low  # the keys that are still to be searched
    int64_t key_high


cdef inline uint64_t bytes_below(uint64_t word, int64_t depth) noexcept nogil:
    """Return a mask with the high bit set in each LCP byte of `word` that is below `depth`."""
    cdef uint64_t ones = 0x0101010101010101ULL, highs = ones << 7
    return ~((word | highs) - <uint64_t>depth * ones) & highs


cdef inline int64_t next_break(
    const SuffixArray* sa, int64_t row, int64_t stop, int64_t depth
) noexcept nogil:
    """Return the first row from `row` on whose LCP is less than `depth`, or else `stop`."""
    if row >= stop:
        return stop
    cdef int64_t end = peek_next_break(sa, row, stop, depth)
    touch_all(&sa.pages, sa.lcp + row, sa.lcp + min(end, stop - 1))
    return end


cdef inline int64_t previous_break(
    const SuffixArray* sa, int64_t row, int64_t stop, int64_t depth
) noexcept nogil:
    """Return the last row up to `row` whose LCP is less than `depth`, or else `stop`."""
    if row <= stop:
        return stop
    cdef int64_t end = peek_previous_break(sa, row, stop, depth)
    touch_all(&sa.pages, sa.lcp + end, sa.lcp + row)
    return end


cdef inline int64_t peek_next_break(
    const SuffixArray* sa, int64_t row, int64_t stop, int64_t depth
) noexcept nogil:
    cdef uint64_t breaks
    while row < stop and row + 8 <= sa.count:
        breaks = bytes_below(load64(sa.lcp + row), depth)
        if breaks:
            return min(row + (lowest_bit(breaks) >> 3), stop)
        row += 8
    while row < stop and sa.lcp[row] & SATURATED >= depth:
        row += 1
    return min(row, stop)


cdef inline int64_t peek_previous_break(
    const SuffixArray* sa, int64_t row, int64_t stop, int64_t depth
) noexcept nogil:
    cdef uint64_t breaks
    while row > stop and row >= 7:
        breaks = bytes_below(load64(sa.lcp + row - 7), depth)
        if breaks:
            return max(row - 7 + (highest_bit(breaks) >> 3), stop)
        row -= 8
    while row > stop and sa.lcp[row] & SATURATED >= depth:
        row -= 1
    return max(row, stop)


cdef inline int64_t divide_up(int64_t value, int shift) noexcept nogil:
    return (value + (<int64_t>1 << shift) - 1) >> shift


cdef inline uint64_t least_key(const SuffixArray* sa, const Search* search) noexcept nogil:
    cdef uint64_t key = 0
    cdef int64_t i
    for i in range(1, min(search.length, sa.key_tokens + 1)):
        key |= <uint64_t>search.query[i] << (64 - i * sa.key_bits)
    return key


cdef inline uint64_t greatest_key(
    const SuffixArray* sa, uint64_t key, int64_t length
) noexcept nogil:
    """Return the greatest key of any row that shares `length` tokens with a row of this key."""
    cdef int64_t used = min(length - 1, <int64_t>sa.key_tokens) * sa.key_bits
    return key | ((<uint64_t>1 << (64 - used)) - 1)


cdef inline void search_level(
    const SuffixArray* sa, int level, uint64_t key, int64_t* low, int64_t* high
) noexcept nogil:
    """Narrow `low` and `high` toward the first key above `key`. After level 0, both are at it."""
    cdef int shift = level * LEVEL_SHIFT
    cdef const uint64_t* keys = sa.keys[level]
    cdef int64_t start = divide_up(low[0], shift), stop = divide_up(high[0], shift)
    cdef int64_t at = start, size = stop - start, half
    if size <= 0:
        return
    touch_all(&sa.pages, keys + start, keys + stop - 1)
    while size > 1:
        half = size >> 1
        at = at + half if keys[at + half - 1] <= key else at
        size -= half
    at = at + 1 if keys[at] <= key else at
    if at > start:
        low[0] = ((at - 1) << shift) + 1
    if at < stop:
        high[0] = at << shift


cdef inline void prefetch_keys(const uint64_t* keys, int64_t low, int64_t high) noexcept nogil:
    cdef int64_t at
    for at in range(low, high + 7 if low < high else low, 8):
        prefetch(keys + at)


cdef inline void search_upper_levels(
    const SuffixArray* sa, uint64_t key, int64_t* low, int64_t* high
) noexcept nogil:
    cdef int level
    for level in range(sa.levels - 1, 0, -1):
        if level == 1:  # the levels above it stay in the CPU cache
            prefetch_keys(sa.keys[1], low[0] >> LEVEL_SHIFT, (high[0] >> LEVEL_SHIFT) + 1)
        search_level(sa, level, key, low, high)


cdef inline int64_t first_key_above(
    const SuffixArray* sa, uint64_t key, int64_t low, int64_t high
) noexcept nogil:
    search_upper_levels(sa, key, &low, &high)
    prefetch_keys(sa.keys[0], low, high)
    search_level(sa, 0, key, &low, &high)
    return low


cdef inline void begin(
    const SuffixArray* sa, Search* search, const uint32_t* query, int64_t length
) noexcept nogil:
    """Step 1: find the rows of the first token. In a compact part, this is the whole search."""
    search.query, search.length, search.known = query, length, min(length, 1)
    search.low, search.high = 0, sa.count
    if unlikely(sa.compact != NULL):
        search.known = length
        rows_with(sa.compact, query, length, &search.low, &search.high)
    elif length:
        search.low = first_row(sa, query[0])
        search.high = max(search.low, first_row(sa, query[0] + <int64_t>1))


cdef inline void approach(const SuffixArray* sa, Search* search) noexcept nogil:
    """Step 2: search the small upper levels of the key tree."""
    cdef int64_t i
    search.hit = -1
    search.key_low = search.key_high = -1
    for i in range(search.known, min(search.length, sa.key_tokens + 1)):
        if search.query[i] == 0 or search.query[i] >= sa.symbols:
            search.high = search.low
    if search.low == search.high:
        return
    if search.known == search.length:
        search.hit = search.low
    elif search.known <= sa.key_tokens:
        search.key = least_key(sa, search) - 1
        search.key_low = divide_up(search.low, KEY_SHIFT)
        search.key_high = divide_up(search.high, KEY_SHIFT)
        search_upper_levels(sa, search.key, &search.key_low, &search.key_high)


cdef inline void prefetch_keys_left(const SuffixArray* sa, const Search* search) noexcept nogil:
    prefetch_keys(sa.keys[0], search.key_low, search.key_high)


cdef inline void bracket(const SuffixArray* sa, Search* search) noexcept nogil:
    """Step 3: search the bottom level of keys, which finds a match or leaves few rows to try."""
    cdef int64_t at, stop = divide_up(search.high, KEY_SHIFT)
    cdef uint64_t greatest
    if search.key_low < 0:
        return
    search_level(sa, 0, search.key, &search.key_low, &search.key_high)
    at, greatest = search.key_low, greatest_key(sa, search.key + 1, search.length)
    search.low = max(search.low, ((at - 1) << KEY_SHIFT) + 1)
    if at == stop or stored_key(sa, at) > greatest:
        search.high = min(search.high, at << KEY_SHIFT)
    elif search.length <= sa.key_tokens + 1:
        search.hit = at << KEY_SHIFT
        prefetch(sa.lcp + search.hit)
        search.key, search.key_high = greatest, stop
    else:
        search.high = min(search.high, first_key_above(sa, greatest, at + 1, stop) << KEY_SHIFT)
    prefetch(sa.lcp + search.low)
    if search.hit < 0:
        prefetch(sa.lcp + search.high)
        prefetch_suffix(sa, search.low)
        prefetch_suffix(sa, middle_row(search))
        prefetch_suffix(sa, search.high)


cdef inline void approach_end(const SuffixArray* sa, Search* search) noexcept nogil:
    """If a key has matched, repeat step 2 for the last key that matches, which a count needs."""
    if search.key_low >= search.key_high:
        return
    search.key_low += 1
    if search.key_low < search.key_high and stored_key(sa, search.key_low) <= search.key:
        search_upper_levels(sa, search.key, &search.key_low, &search.key_high)
    else:
        search.key_high = search.key_low


cdef inline void bracket_end(const SuffixArray* sa, Search* search) noexcept nogil:
    """Repeat step 3 for the last match, which is among the rows of the key before `key_low`."""
    search_level(sa, 0, search.key, &search.key_low, &search.key_high)
    if search.hit >= 0:
        prefetch(sa.lcp + (search.key_low << KEY_SHIFT))
        prefetch(sa.lcp + ((search.key_low - 1) << KEY_SHIFT))


cdef inline bint undecided(const Search* search) noexcept nogil:
    return search.hit < 0 and search.low < search.high


cdef inline int64_t middle_row(const Search* search) noexcept nogil:
    return (search.low + search.high) >> 1


cdef inline void prefetch_probe(const SuffixArray* sa, const Search* search) noexcept nogil:
    prefetch(address_of(sa, peek_suffix(sa, middle_row(search)) + search.known))


cdef inline int compare(
    const SuffixArray* sa, const Search* search, int64_t row, int64_t* matched
) noexcept nogil:
    """Return -1 if the row sorts before the query, 0 if it begins with it, and 1 otherwise."""
    cdef int64_t position = stored_suffix(sa, row), i
    cdef uint32_t token
    for i in range(search.known, search.length):
        token = stored_token(sa, position + i)
        if token != search.query[i] or token == 0:
            matched[0] = i
            return 1 if token > search.query[i] else -1
    return 0


cdef inline void probe(const SuffixArray* sa, Search* search) noexcept nogil:
    """Step 4, repeated: compare the middle row's text with the query, and narrow the range."""
    cdef int64_t row = middle_row(search), matched = 0
    cdef int side = compare(sa, search, row, &matched)
    if side == 0:
        search.hit = row
    elif search.high - search.low > NEAR or matched >= SATURATED:
        if side < 0:
            search.low = row + 1
        else:
            search.high = row
    # A match has the same LCP with this row as the query has, which rules out all other rows.
    elif side < 0:
        search.low = next_break(sa, row + 1, search.high, matched + 1)
        search.high = next_break(sa, search.low, search.high, matched)
    else:
        search.high = previous_break(sa, row, search.low, matched + 1)
        search.low = previous_break(sa, search.high, search.low, matched)


cdef inline int64_t start_of_matches(const SuffixArray* sa, const Search* search) noexcept nogil:
    cdef int64_t low = search.low, high = search.hit, stop = max(low, high - NEAR), middle, matched
    if search.length <= SATURATED:
        high = previous_break(sa, high, stop, search.length)
        if high > stop:
            return high
    while low < high:
        middle = (low + high) >> 1
        if compare(sa, search, middle, &matched) < 0:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline int64_t end_of_run(
    const SuffixArray* sa, int64_t row, int64_t high, int64_t known, int64_t length, int64_t reach
) noexcept nogil:
    """Return the first row after `row` that differs in its first `length` tokens, or `high`.

    All rows before `high` must share `known` tokens with it: at least one, unless `length` is 1.
    The LCP array is scanned for `reach` rows, at least NEAR, before anything else is read.
    """
    cdef int64_t end = row + 1, stop = min(high, end + reach), middle, position, at
    if length <= SATURATED:
        end = next_break(sa, end, stop, length)
        if end < stop or end == high:
            return end
    if length == 1:
        at = stored_token(sa, stored_suffix(sa, row))
        return max(end, min(first_row(sa, at + 1), high))
    if length <= sa.key_tokens + 1:
        at = (end - 1) >> KEY_SHIFT  # the scan has passed this key's row, so it is in the run
        at = first_key_above(
            sa, greatest_key(sa, stored_key(sa, at), length), at + 1, divide_up(high, KEY_SHIFT)
        )
        return next_break(sa, max(end, (at - 1) << KEY_SHIFT), min(high, at << KEY_SHIFT), length)
    position = stored_suffix(sa, row)
    middle = end if length > SATURATED else (end + high) >> 1  # most such long prefixes occur once
    while end < high:
        if common_length(sa, position, stored_suffix(sa, middle), known, length) == length:
            end = middle + 1
        else:
            high = middle
        middle = (end + high) >> 1
    return end


cdef inline int64_t widen(const SuffixArray* sa, Search* search) noexcept nogil:
    """Last step: set `low` and `high` to the exact range of matches, and return their count."""
    cdef int64_t last = max(search.hit, (search.key_low - 1) * (1 << KEY_SHIFT))
    if search.hit < 0:
        search.high = search.low
    elif search.known < search.length:
        search.low = start_of_matches(sa, search)
        search.high = end_of_run(sa, last, search.high, search.known, search.length, NEAR)
    search.known = search.length
    return search.high - search.low


cdef inline void locate(const SuffixArray* sa, Search* search) noexcept nogil:
    """Run steps 2 to 4, to find any one match."""
    cdef int64_t row
    approach(sa, search)
    prefetch_keys_left(sa, search)
    bracket(sa, search)
    if undecided(search) and search.high - search.low <= NEAR:
        # A single search has no others to overlap with, so prefetch every row that it may read.
        for row in range(search.low, search.high):
            prefetch(address_of(sa, peek_suffix(sa, row) + search.known))
    while undecided(search):
        probe(sa, search)


cdef inline int64_t find(
    const SuffixArray* sa, Search* search, const uint32_t* query, int64_t length
) noexcept nogil:
    begin(sa, search, query, length)
    locate(sa, search)
    approach_end(sa, search)
    prefetch_keys_left(sa, search)
    bracket_end(sa, search)
    return widen(sa, search)


cdef inline int64_t skip_ended(const SuffixArray* sa, const Search* search) noexcept nogil:
    """Return the first match with a token after the query. Matches without one sort first."""
    cdef int64_t low = search.low, high = search.high, row = low
    while low < high:
        if row_token(sa, row, search.length) == 0:
            low = row + 1
        else:
            high = row
        row = (low + high) >> 1
    return low


cdef inline int64_t continuations(
    const SuffixArray* sa, const uint32_t* context, int64_t length, int64_t* first
) noexcept nogil:
    """Count the rows in which a token follows the context, and store the first in `first`."""
    cdef Search search
    cdef int64_t size = 0
    begin(sa, &search, context, length)
    locate(sa, &search)
    if search.hit >= 0 and length + 1 == sa.order:
        # Guy's turbocharged monkey: step back to the context's first row, and read the count.
        size = context_around(sa, search.hit, first)
    if size:
        return size
    widen(sa, &search)
    first[0] = skip_ended(sa, &search)
    return search.high - first[0]
