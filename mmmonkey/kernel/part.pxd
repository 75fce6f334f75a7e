from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t

from .machine cimport load32, load64, lowest_bit


cdef enum:
    SATURATED = 127  # the low bits of a `shared` byte; at this value, "at least"
    ENDED = 128  # its high bit: the row above has no more tokens than it shares
    ESCAPE = -128  # a signed count that is to be found in `large`
    KEY_SHIFT = 5  # one key for 32 rows
    LEVEL_SHIFT = 6  # each level of keys repeats one key in 64 of the level below
    FLOOR_SHIFT = 6  # one floor for 64 positions
    PADDING = 8  # zeros after the last token, so that it can be read by the word


cdef struct Rows:
    const uint8_t* text
    int64_t length  # of the text, in tokens, without the padding
    int shift  # log2 of a token's bytes
    uint32_t mask
    uint64_t low_bits  # of each token in a 64-bit word
    uint64_t high_bits

    int64_t count
    const uint32_t* suffixes
    const uint8_t* shared
    const uint32_t* floors
    int64_t floor_count

    int64_t order
    const int8_t* signed_counts
    const uint32_t* large  # pairs of first row and count
    int64_t large_count

    int64_t symbols
    const uint32_t* first_rows
    const uint64_t* keys[6]
    int levels
    int key_bits
    int key_tokens


cdef class Part:
    cdef Rows rows
    cdef object arrays


cdef class Parts:
    cdef tuple parts
    cdef Rows* rows
    cdef Py_ssize_t count


cdef inline uint32_t token_at(const Rows* rows, int64_t position) noexcept nogil:
    return load32(rows.text + (min(position, rows.length) << rows.shift)) & rows.mask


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


cdef inline int64_t long_shared(const Rows* rows, int64_t row, int64_t limit) noexcept nogil:
    """What a saturated row really shares with the row above, up to `limit`.

    Starting from the floor, a pass over all rows stays linear however long the repeats are.
    """
    cdef int64_t position = rows.suffixes[row]
    cdef int64_t sample = min(position >> FLOOR_SHIFT, rows.floor_count - 1)
    cdef int64_t floor = rows.floors[sample] - (position - (sample << FLOOR_SHIFT))
    return common_length(
        rows, position, rows.suffixes[max(row - 1, 0)], max(floor, <int64_t>SATURATED), limit
    )


cdef inline int64_t large_context(const Rows* rows, int64_t row) noexcept nogil:
    """The last entry of `large` that starts at or before `row`, or -1."""
    cdef int64_t low = 0, high = rows.large_count, middle
    while low < high:
        middle = (low + high) >> 1
        if rows.large[2 * middle] <= row:
            low = middle + 1
        else:
            high = middle
    return low - 1


cdef inline int64_t signed_count(const Rows* rows, int64_t row) noexcept nogil:
    cdef int64_t entry, first
    if rows.signed_counts[row] != ESCAPE:
        return rows.signed_counts[row]
    entry = large_context(rows, row)
    if entry < 0:
        return 0
    first = rows.large[2 * entry]
    return <int64_t>rows.large[2 * entry + 1] if first == row else first - row
