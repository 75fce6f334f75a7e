# Runs many searches in lockstep, so that their waits overlap. They wait for memory when the index
# is in the page cache, and for the disk when it is `cold`.

from libc.stdint cimport int64_t, uint32_t

from ..support._machine cimport prefetch
from ..support._pages cimport ask_for, ask_for_all
from ._number_column cimport number_address
from ._part cimport (
    KEY_SHIFT, LEVEL_SHIFT, Parts, SuffixArray, address_of, peek_suffix, prefetch_suffix,
    stored_key, suffix_address,
)
from ._binary_search cimport (
    NEAR, Search, approach, approach_end, begin, bracket, bracket_end, middle_row,
    prefetch_keys_left, prefetch_probe, probe, undecided, widen,
)


cdef enum:
    LANES = 32
    COLD_LANES = 256  # a disk can serve more requests at once than memory can
    KEYS_ON_A_PAGE = 512


cdef struct Lane:  # the caller sets its search's `query` and `length`
    const SuffixArray* sa
    Search search


cdef int64_t read_ahead_of(Parts parts, const uint32_t* text, int64_t size) noexcept nogil


cdef inline void find_together(Lane* lanes, int count, bint cold) noexcept nogil:
    """Run up to COLD_LANES searches, leaving each with the exact range of its matches."""
    cdef Lane* busy[COLD_LANES]
    cdef Lane* lane
    cdef int i, remaining, waiting = 0
    for i in range(count if cold else 0):
        if lanes[i].search.length:
            ask_for_first_row(lanes[i].sa, lanes[i].search.query[0])
    for i in range(count):
        begin(lanes[i].sa, &lanes[i].search, lanes[i].search.query, lanes[i].search.length)
    for i in range(count if cold else 0):
        ask_for_upper_keys(lanes[i].sa, &lanes[i].search)
    for i in range(count):
        approach(lanes[i].sa, &lanes[i].search)
        if cold:
            ask_for_keys(lanes[i].sa, &lanes[i].search)
        prefetch_middle_key(lanes[i].sa, &lanes[i].search)
    # Taking the first two halvings as separate steps leaves fewer keys to prefetch.
    for i in range(count):
        halve_keys(lanes[i].sa, &lanes[i].search)
        prefetch_middle_key(lanes[i].sa, &lanes[i].search)
    for i in range(count):
        halve_keys(lanes[i].sa, &lanes[i].search)
        prefetch_keys_left(lanes[i].sa, &lanes[i].search)
    for i in range(count):
        bracket(lanes[i].sa, &lanes[i].search)
        if cold:
            ask_for_rows(lanes[i].sa, &lanes[i].search)
        busy[waiting] = &lanes[i]
        waiting += undecided(&lanes[i].search)
        approach_end(lanes[i].sa, &lanes[i].search)
        prefetch_keys_left(lanes[i].sa, &lanes[i].search)
    for i in range(count):
        bracket_end(lanes[i].sa, &lanes[i].search)
    while waiting:
        for i in range(waiting):
            prefetch_probe(busy[i].sa, &busy[i].search)
            if cold:
                ask_for_probe(busy[i].sa, &busy[i].search)
        remaining, waiting = waiting, 0
        for i in range(remaining):
            lane = busy[i]
            probe(lane.sa, &lane.search)
            prefetch_suffix(lane.sa, middle_row(&lane.search))
            if cold:
                ask_for_rows(lane.sa, &lane.search)
            busy[waiting] = lane
            waiting += undecided(&lane.search)
    for i in range(count):
        widen(lanes[i].sa, &lanes[i].search)


cdef inline void prefetch_middle_key(const SuffixArray* sa, const Search* search) noexcept nogil:
    prefetch(sa.keys[0] + ((search.key_low + search.key_high) >> 1))


cdef inline void halve_keys(const SuffixArray* sa, Search* search) noexcept nogil:
    cdef int64_t middle = (search.key_low + search.key_high) >> 1, passed
    if search.key_low < search.key_high:
        passed = stored_key(sa, middle) <= search.key  # a factor: a branch would be mispredicted
        search.key_low += passed * (middle + 1 - search.key_low)
        search.key_high = middle + passed * (search.key_high - middle)


cdef inline void ask_for_first_row(const SuffixArray* sa, int64_t symbol) noexcept nogil:
    ask_for(&sa.pages, number_address(&sa.first_rows, min(symbol, sa.symbols)))


cdef inline void ask_for_upper_keys(const SuffixArray* sa, const Search* search) noexcept nogil:
    """Request the key pages of each upper level at which the search spans only a page or two."""
    cdef int level, shift
    if search.length < 2 or search.low == search.high:
        return
    for level in range(1, sa.levels):
        shift = KEY_SHIFT + level * LEVEL_SHIFT
        if (search.high - search.low) >> shift < KEYS_ON_A_PAGE:
            ask_for(&sa.pages, sa.keys[level] + (search.low >> shift))
            ask_for(&sa.pages, sa.keys[level] + ((search.high - 1) >> shift))


cdef inline void ask_for_keys(const SuffixArray* sa, const Search* search) noexcept nogil:
    if 0 <= search.key_low < search.key_high:
        ask_for_all(&sa.pages, sa.keys[0] + search.key_low, sa.keys[0] + search.key_high - 1)


cdef inline void ask_for_rows(const SuffixArray* sa, const Search* search) noexcept nogil:
    if search.hit >= 0 and search.known < search.length:
        ask_for(&sa.pages, sa.lcp + search.hit)
    elif undecided(search):
        ask_for(&sa.pages, suffix_address(sa, middle_row(search)))
        if search.high - search.low <= NEAR:
            ask_for(&sa.pages, sa.lcp + middle_row(search))


cdef inline void ask_for_probe(const SuffixArray* sa, const Search* search) noexcept nogil:
    cdef int64_t position = peek_suffix(sa, middle_row(search)) + search.known
    ask_for(&sa.pages, address_of(sa, min(position, sa.length)))
