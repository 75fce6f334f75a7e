from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from ..support._machine cimport prefetch
from ..support._pages cimport Pages, Watch, touch_all


cdef struct Search:  # a binary search for the last symbol whose word is <= `word`, or for 0
    const uint8_t* word
    int64_t length
    int64_t at  # the lower bound so far


cdef class Vocabulary:
    cdef readonly const uint8_t[::1] spellings
    cdef readonly const uint64_t[::1] bounds
    cdef Pages pages
    cdef Watch watch
    cdef tuple recent  # a cache for `spell`: strings, and their symbols

    cdef void find_together(self, Search* searches, int64_t count, uint32_t* symbols) noexcept nogil


cdef inline int64_t spelling(Vocabulary words, int64_t symbol, const uint8_t** word) noexcept nogil:
    """Point `word` at a symbol's bytes, verify their pages, and return their length."""
    symbol = min(max(symbol, 1), words.bounds.shape[0] - 1)
    cdef int64_t length = peek_spelling(words, symbol, word)
    touch_all(&words.watch, &words.bounds[symbol - 1], &words.bounds[symbol])
    if length:
        touch_all(&words.watch, word[0], word[0] + length - 1)
    return length


cdef inline int64_t peek_spelling(
    Vocabulary words, int64_t symbol, const uint8_t** word
) noexcept nogil:
    cdef uint64_t end = min(words.bounds[symbol], <uint64_t>words.spellings.shape[0])
    cdef uint64_t start = min(words.bounds[symbol - 1], end)
    word[0] = &words.spellings[start]
    return end - start


cdef inline void prefetch_spellings(
    Vocabulary words, const uint32_t* symbols, int64_t left
) noexcept nogil:
    """Prefetch ahead of a loop over symbols, of which `left` remain.

    It fetches the bounds of a symbol far ahead, and the bytes of a nearer one.
    """
    if left > 32 and words.bounds.shape[0] > 1 << 12:
        prefetch(&words.bounds[symbols[32]])
        prefetch(&words.spellings[words.bounds[min(symbols[12], words.bounds.shape[0] - 1)]] - 1)
