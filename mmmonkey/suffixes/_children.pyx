"""The tokens that follow a context, with their counts, gathered from its rows in all parts."""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from ..support._growable cimport with_room
from ..support._machine cimport prefetch
from ..support._pages cimport ask_for, ask_for_all, is_cold
from ..support._stable_sort cimport commonest_first
from ._successors cimport end_of_like
from ._part cimport (
    KEY_SHIFT, address_of, in_common, prefetch_suffix, row_token, stored_suffix, stored_token,
    suffix_address,
)
from ._binary_search cimport NEAR, Search, end_of_run, skip_ended


cdef enum:
    MOST_AHEAD = 1 << 23  # rows whose LCPs are requested all at once; more are mostly skipped
    AHEAD = 24  # children to prefetch ahead


@cython.final
cdef class Children:
    """A list of next tokens and their counts. Document ends are counted separately, in `ends`.

    Add some contexts, then sort by symbol or by frequency. The counts come from the LCP array, so
    text is read only for the children that are wanted.
    """

    def __dealloc__(self):
        free(self.each)
        free(self.spare)

    cdef void clear(self) noexcept nogil:
        self.size = self.total = self.ends = 0
        self.unread = NULL

    cdef int add(self, const Node* node) except -1 nogil:
        """Add the children of a node, which must not be anchored."""
        cdef int64_t i
        self.ends += node.rowless
        for i in range(node.parts):
            self.add_rows(&node.sa[i], node.ranges[i].low, node.ranges[i].high, node.length)
        return 0

    cdef int add_rows(
        self, const SuffixArray* sa, int64_t low, int64_t high, int64_t depth
    ) except -1 nogil:
        cdef int64_t before = self.size
        cdef Search rows
        if low >= high:
            return 0
        if 1 < high - low <= MOST_AHEAD and is_cold():
            ask_for_runs(sa, low, high - 1)
        rows.low, rows.high, rows.length = low, high, depth
        rows.low = skip_ended(sa, &rows)
        self.ends += rows.low - low
        self.total += high - rows.low
        self.by_symbol()
        self.make_room(before + min(high - rows.low, sa.symbols))
        if sa.compact:
            self.size += split_compact_rows(sa, &rows, self.each + before)
        else:
            self.size += split_rows(sa, &rows, self.each + before)
        if before:
            read_tokens(sa, depth, self.each + before, self.size - before)
            self.size = merge(self.each, before, self.size, self.spare)
        else:
            self.unread, self.depth = sa, depth
        return 0

    cdef void by_symbol(self) noexcept nogil:
        if self.unread:
            read_tokens(self.unread, self.depth, self.each, self.size)
            self.unread = NULL

    cdef void by_frequency(self, int64_t top) noexcept nogil:
        """Sort by descending count, with ties in symbol order, and keep the first `top`."""
        if top >= self.size:
            self.by_symbol()  # while the rows are in order
        commonest_first(self.each, self.spare, self.size)
        self.size = min(self.size, top)
        self.by_symbol()

    cdef int make_room(self, int64_t size) except -1 nogil:
        self.each = <Weighted*>with_room(self.each, &self.capacity, size, sizeof(Weighted))
        self.spare = <Weighted*>with_room(self.spare, &self.spare_capacity, size, sizeof(Weighted))
        return 0


cdef int64_t split_rows(
    const SuffixArray* sa, const Search* context, Weighted* runs
) noexcept nogil:
    """Split a context's rows into runs with the same next token. Short runs need no text."""
    cdef int64_t row = context.low, size = 0, end
    while row < context.high and size < sa.symbols:
        end = end_of_run(sa, row, context.high, context.length, context.length + 1, 8 * NEAR)
        prefetch_suffix(sa, row)
        runs[size] = Weighted(end - row, row)
        size += 1
        row = end
    return size


cdef int64_t split_compact_rows(
    const SuffixArray* sa, const Search* context, Weighted* runs
) noexcept nogil:
    """Split a compact part's rows. This is separate, as a branch would slow `split_rows`."""
    cdef int64_t row = context.low, size = 0, end
    while row < context.high and size < sa.symbols:
        end = end_of_like(sa.compact, row, context.high, context.length + 1)
        runs[size], size, row = Weighted(end - row, row), size + 1, end
    return size


cdef void read_tokens(
    const SuffixArray* sa, int64_t depth, Weighted* runs, int64_t size
) noexcept nogil:
    """Replace each row number by that row's token at `depth`."""
    cdef int64_t i
    if sa.compact:
        for i in range(size):
            runs[i].item = in_common(sa, row_token(sa, runs[i].item, depth))
        return
    if size > 1 and is_cold():
        ask_for_tokens(sa, depth, runs, size)
    for i in range(size + AHEAD):
        if i < size:
            runs[i].item = stored_suffix(sa, runs[i].item) + depth
            prefetch(address_of(sa, runs[i].item))
        if i >= AHEAD:
            runs[i - AHEAD].item = in_common(sa, stored_token(sa, runs[i - AHEAD].item))


cdef int64_t merge(Weighted* items, int64_t middle, int64_t size, Weighted* spare) noexcept nogil:
    """Merge two adjacent lists sorted by symbol, adding up their counts. Return the new size."""
    cdef int64_t left = 0, right = middle, merged = 0
    cdef Weighted least
    memcpy(spare, items, middle * sizeof(Weighted))
    while left < middle or right < size:
        if right == size or (left < middle and spare[left].item <= items[right].item):
            least, left = spare[left], left + 1
        else:
            least, right = items[right], right + 1
        if merged and items[merged - 1].item == least.item:
            items[merged - 1].weight += least.weight
        else:
            items[merged], merged = least, merged + 1
    return merged


cdef void ask_for_runs(const SuffixArray* sa, int64_t first, int64_t last) noexcept nogil:
    ask_for(&sa.pages, suffix_address(sa, first))
    ask_for_all(&sa.pages, sa.lcp + first, sa.lcp + last)
    if last - first > 8 * NEAR:
        ask_for_all(&sa.pages, sa.keys[0] + (first >> KEY_SHIFT), sa.keys[0] + (last >> KEY_SHIFT))


cdef void ask_for_tokens(
    const SuffixArray* sa, int64_t depth, const Weighted* runs, int64_t size
) noexcept nogil:
    cdef int64_t i
    for i in range(size):
        ask_for(&sa.pages, suffix_address(sa, runs[i].item))
    for i in range(size):
        ask_for(&sa.pages, address_of(sa, min(stored_suffix(sa, runs[i].item) + depth, sa.length)))
