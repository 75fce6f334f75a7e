# A part's suffix array (Manber and Myers, 1993) and its other columns. A row is a place in it.
# Columns are read through the functions here, which check their pages: see support/_pages.pxd.
# LCPs too long for a byte are found from a sampled PLCP (Kärkkäinen, Manzini and Puglisi, 2009).
# A compact part has no columns but `first_rows`. The checking functions here work out what it lacks
# (_successors.pyx), and the addresses that the others give for it are only fit to be prefetched.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ..support._machine cimport load32, load64, lowest_bit, prefetch
from ..support._pages cimport Watch, confirm, touch, touch_all, unlikely
from ._successors cimport Compact, position_of_row, shared_by_rows, symbol_at, symbol_in_row
from ._number_column cimport Numbers, number_at


cdef enum:
    SATURATED = 127  # the low bits of an `lcp` byte; at this value, "at least"
    ENDED = 128  # its high bit: the row above has no more tokens than it shares
    KEY_SHIFT = 5  # one key for 32 rows
    LEVEL_SHIFT = 6  # each level of keys repeats one key in 64 of the level below
    PLCP_SHIFT = 6  # one PLCP sample for 64 positions
    PADDING = 8  # zeros after the last token, so that it can be read by the word
    ROWS_AHEAD = 32  # how far ahead a pass over the rows asks for their text


cdef struct SuffixArray:
    Watch pages
    const uint8_t* text  # from the part's first position, which all others are counted from
    int64_t length  # of the text, in tokens, to the end of the file's last document
    int64_t span  # the positions that are this part's
    int shift  # log2 of a token's bytes
    uint32_t mask
    uint64_t low_bits  # of each token in a 64-bit word
    uint64_t high_bits

    int64_t origin
    const uint64_t* documents  # where they start, counted from the file's first position
    int64_t document_count

    int64_t count
    const uint8_t* suffixes  # packed
    int suffix_bits
    uint64_t suffix_mask
    const uint8_t* lcp
    const uint32_t* plcp
    int64_t plcp_count

    int64_t order
    const uint64_t* signs  # see _signed_column.pxd
    Numbers large  # pairs of first row and count

    int64_t symbols
    Numbers first_rows
    const uint64_t* keys[9]
    int levels
    int key_bits
    int key_tokens

    const uint32_t* common  # each symbol's number in a collection, or NULL if that is the same
    uint32_t greatest  # of those numbers

    const Compact* compact  # NULL for the full form
    size_t name  # with a row added, it tells that row from all others of all parts


cdef class Part:
    cdef SuffixArray sa
    cdef object arrays
    cdef readonly object position_type


cdef class Parts:
    cdef tuple parts, tables
    cdef SuffixArray* sa
    cdef Py_ssize_t count


cdef inline int confirm_parts(Parts parts) except -1:
    cdef Py_ssize_t i
    for i in range(parts.count):
        confirm(&parts.sa[i].pages)
    return 0


cdef inline int64_t suffix_at(const SuffixArray* sa, int64_t row) noexcept nogil:
    """A row's position."""
    if unlikely(sa.compact != NULL):
        return position_of_row(sa.compact, row)
    return stored_suffix(sa, row)


cdef inline int64_t stored_suffix(const SuffixArray* sa, int64_t row) noexcept nogil:
    """The same, for loops that only the full form reaches."""
    cdef const uint8_t* address = suffix_address(sa, row)
    touch_all(&sa.pages, address, address + 7)
    return peek_suffix(sa, row)


cdef inline int64_t peek_suffix(const SuffixArray* sa, int64_t row) noexcept nogil:
    """The same, unchecked: only for what to prefetch."""
    cdef int64_t bit = row * sa.suffix_bits
    return (load64(sa.suffixes + (bit >> 3)) >> (bit & 7)) & sa.suffix_mask


cdef inline const uint8_t* suffix_address(const SuffixArray* sa, int64_t row) noexcept nogil:
    return sa.suffixes + (row * sa.suffix_bits >> 3)


cdef inline void prefetch_suffix(const SuffixArray* sa, int64_t row) noexcept nogil:
    prefetch(suffix_address(sa, row))


cdef inline uint8_t lcp_byte(const SuffixArray* sa, int64_t row) noexcept nogil:
    if unlikely(sa.compact != NULL):
        return shared_by_rows(sa.compact, row, SATURATED)
    touch(&sa.pages, sa.lcp + row)
    return sa.lcp[row]


cdef inline uint64_t stored_key(const SuffixArray* sa, int64_t number) noexcept nogil:
    touch(&sa.pages, sa.keys[0] + number)
    return sa.keys[0][number]


cdef inline uint64_t document_start(const SuffixArray* sa, int64_t document) noexcept nogil:
    touch(&sa.first_rows.pages, sa.documents + document)  # which a compact part has too
    return sa.documents[document]


cdef inline uint32_t token_at(const SuffixArray* sa, int64_t position) noexcept nogil:
    if unlikely(sa.compact != NULL):
        return symbol_at(sa.compact, position)
    return stored_token(sa, position)


cdef inline uint32_t stored_token(const SuffixArray* sa, int64_t position) noexcept nogil:
    cdef const uint8_t* address = address_of(sa, min(position, sa.length))
    touch(&sa.pages, address)
    return load32(address) & sa.mask


cdef inline uint32_t common_token_at(const SuffixArray* sa, int64_t position) noexcept nogil:
    return in_common(sa, token_at(sa, position))


cdef inline int64_t row_token(const SuffixArray* sa, int64_t row, int64_t depth) noexcept nogil:
    if unlikely(sa.compact != NULL):
        return symbol_in_row(sa.compact, row, depth)
    return stored_token(sa, stored_suffix(sa, row) + depth)


cdef inline uint32_t in_common(const SuffixArray* sa, int64_t token) noexcept nogil:
    """A part's symbol, as the whole corpus numbers it."""
    token = min(token, sa.symbols - 1)
    return sa.common[token] if sa.common else token


cdef inline int64_t own_place(const SuffixArray* sa, int64_t symbol) noexcept nogil:
    """The first of this part's symbols that does not sort before one of a collection's."""
    cdef int64_t at = 0, size = sa.symbols + 1, half
    if not sa.common:
        return symbol
    while size > 1:
        half = size >> 1
        at = at + half if sa.common[at + half - 1] < symbol else at
        size -= half
    return at


cdef inline const uint32_t* in_own_symbols(
    const SuffixArray* sa, const uint32_t* query, int64_t length, uint32_t* buffer
) noexcept nogil:
    """A query in a collection's symbols, as this part numbers them."""
    cdef int64_t i, at
    if not sa.common:
        return query
    for i in range(length):
        at = own_place(sa, query[i])
        buffer[i] = at if at < sa.symbols and sa.common[at] == query[i] else 0
    return buffer


cdef inline int64_t document_at(const SuffixArray* sa, int64_t position) noexcept nogil:
    cdef int64_t low = 0, high = sa.document_count, middle
    while high - low > 1:
        middle = (low + high) >> 1
        if document_start(sa, middle) <= <uint64_t>(sa.origin + position):
            low = middle
        else:
            high = middle
    return low


cdef inline bint has_tokens(const SuffixArray* sa, int64_t position, int64_t length) noexcept nogil:
    """Whether the document goes on for this long. A near end is looked for, a far one looked up."""
    if length <= 64:
        return common_length(sa, position, position, 0, length) == length
    cdef uint64_t end = document_start(sa, document_at(sa, position) + 1)
    return <uint64_t>(sa.origin + position + length) < end


cdef inline const uint8_t* address_of(const SuffixArray* sa, int64_t position) noexcept nogil:
    return sa.text + (position << sa.shift)


cdef inline int64_t first_row(const SuffixArray* sa, int64_t symbol) noexcept nogil:
    return min(number_at(&sa.first_rows, min(symbol, sa.symbols)), sa.count)


cdef inline int64_t common_length(
    const SuffixArray* sa, int64_t a, int64_t b, int64_t length, int64_t limit
) noexcept nogil:
    """Tokens common to two positions inside their documents: at least `length`, at most `limit`."""
    cdef uint64_t word, stops
    cdef int64_t known = length
    limit = min(limit, max(sa.length - max(a, b), 0))
    if known >= limit:
        return limit
    if unlikely(sa.compact != NULL):
        while length < limit and 0 != token_at(sa, a + length) == token_at(sa, b + length):
            length += 1
        return length
    while length < limit:
        word = load64(address_of(sa, a + length))
        stops = word ^ load64(address_of(sa, b + length))
        stops |= (word - sa.low_bits) & ~word & sa.high_bits
        if stops:
            length += lowest_bit(stops) >> (3 + sa.shift)
            break
        length += 8 >> sa.shift
    length = min(length, limit)
    touch_all(&sa.pages, address_of(sa, a + known), address_of(sa, a + length))
    touch_all(&sa.pages, address_of(sa, b + known), address_of(sa, b + length))
    return length


cdef inline int64_t least_lcp(const SuffixArray* sa, int64_t position) noexcept nogil:
    """The least that this position's row shares with the row above, if it is saturated."""
    touch(&sa.pages, plcp_address(sa, position))
    return peek_least_lcp(sa, position)


cdef inline int64_t peek_least_lcp(const SuffixArray* sa, int64_t position) noexcept nogil:
    cdef int64_t since_sample = position & ((1 << PLCP_SHIFT) - 1)
    return max(plcp_address(sa, position)[0] - since_sample, <int64_t>SATURATED)


cdef inline bint is_exact(const SuffixArray* sa, int64_t position) noexcept nogil:
    """Whether `least_lcp` is all that the row shares, as it is inside a long duplicate.

    It is if the samples on both sides lead to the same end, and the part's end cuts neither short.
    """
    touch(&sa.pages, plcp_address(sa, position + (1 << PLCP_SHIFT)))
    return peek_is_exact(sa, position)


cdef inline bint peek_is_exact(const SuffixArray* sa, int64_t position) noexcept nogil:
    cdef int64_t step = 1 << PLCP_SHIFT, later = plcp_address(sa, position + step)[0]
    return sa.span >= sa.length and plcp_address(sa, position)[0] == later + step


cdef inline const uint32_t* plcp_address(const SuffixArray* sa, int64_t position) noexcept nogil:
    return sa.plcp + min(position >> PLCP_SHIFT, sa.plcp_count - 1)


cdef inline void prefetch_long_lcps(
    const SuffixArray* sa, int64_t row, int64_t limit
) noexcept nogil:
    """For a pass that is at this row: a later row's PLCP sample, and a nearer one's two texts."""
    cdef int64_t near = row + ROWS_AHEAD, far = near + ROWS_AHEAD, position, least
    if far >= sa.count:
        return
    if sa.lcp[far] == SATURATED:
        prefetch(plcp_address(sa, peek_suffix(sa, far)))
    if sa.lcp[near] == SATURATED:
        position = peek_suffix(sa, near)
        least = peek_least_lcp(sa, position)
        if least < limit and not peek_is_exact(sa, position):
            prefetch(address_of(sa, position + least))
            prefetch(address_of(sa, peek_suffix(sa, near - 1) + least))


cdef inline int64_t long_lcp(const SuffixArray* sa, int64_t row, int64_t limit) noexcept nogil:
    """What a saturated row really shares with the row above, up to `limit`.

    Starting from the PLCP sample, a pass over all rows stays linear however long the repeats are.
    """
    cdef int64_t position = suffix_at(sa, row), least = least_lcp(sa, position)
    if least >= limit or is_exact(sa, position):
        return min(least, limit)
    return common_length(sa, position, suffix_at(sa, max(row - 1, 0)), least, limit)


cdef inline int64_t lcp_at(const SuffixArray* sa, int64_t row, int64_t limit) noexcept nogil:
    """What a row shares with the row above, up to `limit`."""
    cdef int64_t length = lcp_byte(sa, row) & SATURATED
    if limit > SATURATED and length == SATURATED:
        return long_lcp(sa, row, limit)
    return min(length, limit)
