# A part's suffix array (Manber and Myers, 1993) and its other columns. A row is an index into it.
# Read columns through the functions here, which verify page checksums: see support/_pages.pxd. LCPs
# too long for a byte are found from a sampled PLCP (Kärkkäinen, Manzini and Puglisi, 2009). A
# compact part has only the column `first_rows`. The checked functions here compute the rest
# (_successors.pyx). For such a part, the unchecked ones return addresses fit only for prefetching.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ..support._machine cimport load32, load64, lowest_bit, prefetch
from ..support._pages cimport Watch, confirm, touch, touch_all, unlikely
from ._successors cimport Compact, position_of_row, shared_by_rows, symbol_at, symbol_in_row
from ._number_column cimport Numbers, number_at


cdef enum:
    SATURATED = 127  # masks the length in an `lcp` byte; a length of 127 means "127 or more"
    ENDED = 128  # the high bit of an `lcp` byte: the row above ends right after the common prefix
    KEY_SHIFT = 5  # one key for 32 rows
    LEVEL_SHIFT = 6  # each level of keys repeats one key in 64 of the level below
    PLCP_SHIFT = 6  # one PLCP sample for 64 positions
    PADDING = 8  # zeros after the last token, so that the text can be read 8 bytes at a time
    ROWS_AHEAD = 32  # how far ahead a pass over the rows prefetches their text


cdef struct SuffixArray:
    Watch pages
    const uint8_t* text  # starts at the part's first position, and positions are relative to it
    int64_t length  # of the text, in tokens, to the end of the file's last document
    int64_t span  # the number of positions that belong to this part
    int shift  # log2 of a token's bytes
    uint32_t mask
    uint64_t low_bits  # of each token in a 64-bit word
    uint64_t high_bits

    int64_t origin
    const uint64_t* documents  # document starts, relative to the file's first position
    int64_t document_count

    int64_t count
    const uint8_t* suffixes  # bit-packed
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

    const uint32_t* common  # maps each symbol to its number in a collection; NULL if they are equal
    uint32_t greatest  # of those numbers

    const Compact* compact  # NULL for the full form
    size_t name  # adding a row to this makes an id that is unique across all parts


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
    """Return a row's position in the text."""
    if unlikely(sa.compact != NULL):
        return position_of_row(sa.compact, row)
    return stored_suffix(sa, row)


cdef inline int64_t stored_suffix(const SuffixArray* sa, int64_t row) noexcept nogil:
    """Return a row's position in a full part, for loops that a compact part never reaches."""
    cdef const uint8_t* address = suffix_address(sa, row)
    touch_all(&sa.pages, address, address + 7)
    return peek_suffix(sa, row)


cdef inline int64_t peek_suffix(const SuffixArray* sa, int64_t row) noexcept nogil:
    """Return a row's position without checking its page. Use it only for prefetching."""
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
    touch(&sa.first_rows.pages, sa.documents + document)  # a compact part has this `Watch` too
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
    """Convert a part's symbol to the corpus's numbering."""
    token = min(token, sa.symbols - 1)
    return sa.common[token] if sa.common else token


cdef inline int64_t own_place(const SuffixArray* sa, int64_t symbol) noexcept nogil:
    """Return the part's first symbol that does not sort before `symbol`, a collection's symbol."""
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
    """Convert a query from a collection's symbols to the part's. A symbol it lacks becomes 0."""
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
    """Return whether the document has at least `length` tokens from `position` on.

    For a short `length` it scans the text, and for a long one it looks up the document's end.
    """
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
    """Return the LCP of two suffixes, up to `limit`, given that it is at least `length`.

    The comparison stops at the end of either document.
    """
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
    """Return a lower bound on the LCP of this position's row, whose LCP byte is saturated."""
    touch(&sa.pages, plcp_address(sa, position))
    return peek_least_lcp(sa, position)


cdef inline int64_t peek_least_lcp(const SuffixArray* sa, int64_t position) noexcept nogil:
    cdef int64_t since_sample = position & ((1 << PLCP_SHIFT) - 1)
    return max(plcp_address(sa, position)[0] - since_sample, <int64_t>SATURATED)


cdef inline bint is_exact(const SuffixArray* sa, int64_t position) noexcept nogil:
    """Return whether `least_lcp` is the exact LCP, as it is inside a long duplicate.

    It is if the matches at the PLCP samples on both sides end at the same position, and the part's
    end cuts neither short.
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
    """Prefetch for a scan at `row`: a far row's PLCP sample, and the texts for a nearer LCP."""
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
    """Return the true LCP of a row whose LCP byte is saturated, up to `limit`.

    Starting from the PLCP sample, a pass over all rows stays linear however long the repeats are.
    """
    cdef int64_t position = suffix_at(sa, row), least = least_lcp(sa, position)
    if least >= limit or is_exact(sa, position):
        return min(least, limit)
    return common_length(sa, position, suffix_at(sa, max(row - 1, 0)), least, limit)


cdef inline int64_t lcp_at(const SuffixArray* sa, int64_t row, int64_t limit) noexcept nogil:
    """Return a row's LCP with the row above, up to `limit`."""
    cdef int64_t length = lcp_byte(sa, row) & SATURATED
    if limit > SATURATED and length == SATURATED:
        return long_lcp(sa, row, limit)
    return min(length, limit)
