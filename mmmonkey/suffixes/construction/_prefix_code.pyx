"""Encoding tokens as the bytes to sort, and mapping sorted byte offsets back to positions.

No bounds are checked: the caller, the sort, is trusted for the sizes and contents of the arrays.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

from ...support._machine cimport count_bits, prefetch, store64, unsigned_t


cdef enum:
    AHEAD = 32
    BRANCHES = 256
    EVEN_CUTS = 64  # these bound a code's length, however skewed the counts
    DEEPEST = 3  # the most bytes of a code that are chosen by the counts
    LENGTH_SHIFT = 56


def choose_codes(const uint32_t[::1] counts not None):
    """Return an order-preserving code for each symbol, and the encoded text's size in bytes."""
    codes = np.empty(counts.shape[0], np.uint64)
    cdef uint64_t[::1] cells = codes
    cdef int64_t size
    with nogil:
        size = branch(&counts[0], &cells[0], counts.shape[0], 0, 0)
    return codes, size


cdef int64_t branch(
    const uint32_t* counts, uint64_t* codes, int64_t symbols, uint64_t prefix, int depth
) noexcept nogil:
    """Assign codes that start with `prefix` to a range of symbols, and return the encoded size.

    The next byte distinguishes as many frequent symbols as will fit, and the ranges between them.
    """
    cdef int64_t cuts[BRANCHES + 1]
    cdef int64_t i, total = 0, size = 0, width = 0, rare = 0, frequent = 1
    cdef uint64_t byte
    for i in range(symbols):
        total += counts[i]
        frequent = max(frequent, counts[i] + <int64_t>1)
    while (symbols - 1) >> (8 * width):
        width += 1
    if width > 1 and depth < DEEPEST:
        while frequent - rare > 1 + rare // 16:
            if cut(counts, symbols, (rare + frequent) // 2, cuts):
                frequent = (rare + frequent) // 2
            else:
                rare = (rare + frequent) // 2
        for byte in range(<uint64_t>cut(counts, symbols, frequent, cuts)):
            i = cuts[byte]
            size += branch(
                counts + i, codes + i, cuts[byte + 1] - i, prefix | byte << (8 * depth), depth + 1
            )
        if size < total * (depth + width):
            return size
    for i in range(symbols):
        codes[i] = prefix | <uint64_t>(depth + width) << LENGTH_SHIFT
        for byte in range(<uint64_t>width):
            codes[i] |= <uint64_t>(i >> (8 * byte) & 255) << (8 * (depth + width - 1 - byte))
    return total * (depth + width)


cdef int64_t cut(
    const uint32_t* counts, int64_t symbols, int64_t frequent, int64_t* cuts
) noexcept nogil:
    """Cut around each frequent symbol. Return the number of ranges, or 0 if there are too many."""
    cdef int64_t i, ranges = 0, widest = max(<int64_t>BRANCHES, symbols // EVEN_CUTS + 1)
    cuts[0] = 0
    for i in range(1, symbols + 1):
        if i == symbols or i - cuts[ranges] == widest or max(counts[i - 1], counts[i]) >= frequent:
            if ranges == BRANCHES:
                return 0
            ranges += 1
            cuts[ranges] = i
    return ranges


def encode(
    const unsigned_t[::1] tokens not None,
    const uint64_t[::1] codes not None,
    int plain_bytes,
    uint8_t[::1] text not None,
    uint64_t[::1] starts not None,
    int64_t offset,
):
    """Write the tokens' codes from `offset`, set a bit where each starts, and return the end.

    A code has its first byte lowest and its length in the top byte. It stands for all but a token's
    last `plain_bytes`, which follow it unchanged. `text` needs 8 spare bytes.
    """
    cdef Py_ssize_t i
    cdef uint64_t code, bits = starts[offset >> 5]
    cdef int64_t word = offset >> 5
    cdef int byte
    with nogil:
        for i in range(tokens.shape[0]):
            code = codes[<uint32_t>tokens[i] >> (8 * plain_bytes)]
            store64(&text[offset], code)
            bits = (bits if offset >> 5 == word else 0) | (<uint64_t>1 << (offset & 31))
            word = offset >> 5
            starts[word] = bits
            offset += code >> LENGTH_SHIFT
            for byte in range(plain_bytes - 1, -1, -1):
                text[offset] = <uint32_t>tokens[i] >> (8 * byte)
                offset += 1
    return offset


def rank_starts(uint64_t[::1] starts not None):
    """Prepare for rank queries: put in each word's high half the number of set bits before it."""
    cdef Py_ssize_t i
    cdef uint64_t total = 0
    with nogil:
        for i in range(starts.shape[0]):
            starts[i] |= total << 32
            total += count_bits(<uint32_t>starts[i])


def keep_starts(uint32_t[::1] offsets not None, const uint64_t[::1] starts not None):
    """Keep the offsets that start a code, as token positions at the front. Return their count."""
    cdef Py_ssize_t i, last = offsets.shape[0] - 1, kept = 0
    cdef uint64_t word
    cdef int bit
    with nogil:
        for i in range(last + 1):
            prefetch(&starts[offsets[min(i + AHEAD, last)] >> 5])
            word, bit = starts[offsets[i] >> 5], offsets[i] & 31
            offsets[kept] = (word >> 32) + count_bits(word & ((<uint64_t>1 << bit) - 1))
            kept += (word >> bit) & 1
    return kept
