from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from .machine cimport load32, load64, lowest_bit, prefetch


cdef enum:
    SATURATED = 127  # the low bits of a `shared` byte; at this value, "at least"
    ENDED = 128  # its high bit: the row above has no more tokens than it shares
    KEY_SHIFT = 5  # one key for 32 rows
    LEVEL_SHIFT = 6  # each level of keys repeats one key in 64 of the level below
    FLOOR_SHIFT = 6  # one floor for 64 positions
    PADDING = 8  # zeros after the last token, so that it can be read by the word


cdef struct Rows:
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
    const uint8_t* shared
    const uint32_t* floors
    int64_t floor_count

    int64_t order
    const uint64_t* signs  # see signs.pxd
    const uint32_t* large  # pairs of first row and count
    int64_t large_count

    int64_t symbols
    const uint32_t* first_rows
    const uint64_t* keys[6]
    int levels
    int key_bits
    int key_tokens

    const uint32_t* common  # each symbol's number in a collection, or NULL if that is the same
    uint32_t greatest  # of those numbers


cdef class Part:
    cdef Rows rows
    cdef object arrays


cdef class Parts:
    cdef tuple parts, tables
    cdef Rows* rows
    cdef Py_ssize_t count


cdef inline int64_t suffix_at(const Rows* rows, int64_t row) noexcept nogil:
    """A row's position."""
    cdef int64_t bit = row * rows.suffix_bits
    return (load64(rows.suffixes + (bit >> 3)) >> (bit & 7)) & rows.suffix_mask


cdef inline void prefetch_suffix(const Rows* rows, int64_t row) noexcept nogil:
    prefetch(rows.suffixes + (row * rows.suffix_bits >> 3))


cdef inline uint32_t token_at(const Rows* rows, int64_t position) noexcept nogil:
    return load32(rows.text + (min(position, rows.length) << rows.shift)) & rows.mask


cdef inline uint32_t common_token_at(const Rows* rows, int64_t position) noexcept nogil:
    cdef int64_t token = token_at(rows, position)
    token = min(token, rows.symbols - 1)
    return rows.common[token] if rows.common else token


cdef inline int64_t own_place(const Rows* rows, int64_t symbol) noexcept nogil:
    """The first of this part's symbols that does not sort before one of a collection's."""
    cdef int64_t at = 0, size = rows.symbols + 1, half
    if not rows.common:
        return symbol
    while size > 1:
        half = size >> 1
        at = at + half if rows.common[at + half - 1] < symbol else at
        size -= half
    return at


cdef inline const uint32_t* in_own_symbols(
    const Rows* rows, const uint32_t* query, int64_t length, uint32_t* room
) noexcept nogil:
    """A query in a collection's symbols, as this part numbers them."""
    cdef int64_t i, at
    if not rows.common:
        return query
    for i in range(length):
        at = own_place(rows, query[i])
        room[i] = at if at < rows.symbols and rows.common[at] == query[i] else 0
    return room


cdef inline int64_t document_at(const Rows* rows, int64_t position) noexcept nogil:
    cdef int64_t low = 0, high = rows.document_count, middle
    while high - low > 1:
        middle = (low + high) >> 1
        if rows.documents[middle] <= <uint64_t>(rows.origin + position):
            low = middle
        else:
            high = middle
    return low


cdef inline bint has_tokens(const Rows* rows, int64_t position, int64_t length) noexcept nogil:
    """Whether the document goes on for this long. A near end is looked for, a far one looked up."""
    if length <= 64:
        return common_length(rows, position, position, 0, length) == length
    cdef uint64_t end = rows.documents[document_at(rows, position) + 1]
    return <uint64_t>(rows.origin + position + length) < end


cdef inline const uint8_t* address_of(const Rows* rows, int64_t position) noexcept nogil:
    return rows.text + (position << rows.shift)


cdef inline int64_t first_row(const Rows* rows, int64_t symbol) noexcept nogil:
    return min(<int64_t>rows.first_rows[min(symbol, rows.symbols)], rows.count)


cdef inline int64_t common_length(
    const Rows* rows, int64_t a, int64_t b, int64_t length, int64_t limit
) noexcept nogil:
    """Tokens common to two positions inside their documents: at least `length`, at most `limit`."""
    cdef uint64_t word, stops
    limit = min(limit, max(rows.length - max(a, b), 0))
    while length < limit:
        word = load64(address_of(rows, a + length))
        stops = word ^ load64(address_of(rows, b + length))
        stops |= (word - rows.low_bits) & ~word & rows.high_bits
        if stops:
            length += lowest_bit(stops) >> (3 + rows.shift)
            break
        length += 8 >> rows.shift
    return min(length, limit)


cdef inline int64_t floor_at(const Rows* rows, int64_t position) noexcept nogil:
    """The least that this position's row shares with the row above, if it is saturated."""
    cdef int64_t sample = min(position >> FLOOR_SHIFT, rows.floor_count - 1)
    return max(rows.floors[sample] - (position - (sample << FLOOR_SHIFT)), <int64_t>SATURATED)


cdef inline int64_t long_shared(const Rows* rows, int64_t row, int64_t limit) noexcept nogil:
    """What a saturated row really shares with the row above, up to `limit`.

    Starting from the floor, a pass over all rows stays linear however long the repeats are.
    """
    cdef int64_t position = suffix_at(rows, row), above = suffix_at(rows, max(row - 1, 0))
    return common_length(rows, position, above, floor_at(rows, position), limit)


cdef inline int64_t shared_length(const Rows* rows, int64_t row, int64_t limit) noexcept nogil:
    """What a row shares with the row above, up to `limit`."""
    cdef int64_t length = rows.shared[row] & SATURATED
    if limit > SATURATED and length == SATURATED:
        return long_shared(rows, row, limit)
    return min(length, limit)
