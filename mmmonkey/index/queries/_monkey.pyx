"""The monkey: sampling each next token in proportion to its count after the context."""

cimport cython
from cpython cimport array
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.time cimport time_t

import array

from ...suffixes._matching_statistics cimport COMMON, LONG, Endings, Miss
from ...suffixes._part cimport (
    Parts, SuffixArray, common_token_at, confirm_parts, document_at, document_start, has_tokens,
    in_common, in_own_symbols, row_token, suffix_at,
)
from ...suffixes._binary_search cimport Search, continuations, find, skip_ended
from ...suffixes._context_tree cimport Range, draw_row
from ...support._interrupts cimport heed_interrupt
from ...support._random cimport random_below

cdef array.array NO_SYMBOLS = array.array("I")


@cython.final
cdef class Monkey:
    cdef Parts parts
    cdef int64_t context
    cdef uint64_t state
    cdef Range* choices  # the rows that continue the context, in each part
    cdef Endings endings  # for long contexts
    cdef array.array buffer  # holds a context in one part's symbols

    def __cinit__(self, Parts parts not None, uint64_t seed, int64_t context):
        """Each token will be sampled given the previous `context` tokens."""
        self.parts, self.endings = parts, Endings(parts, context) if context >= LONG else None
        self.context = context
        self.state = seed
        self.buffer = array.clone(NO_SYMBOLS, 0, False)
        self.choices = <Range*>PyMem_Malloc(parts.count * sizeof(Range))
        if not self.choices:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.choices)

    def opening(self, int64_t order, int64_t length):
        """Return the first `length` tokens of a random suffix that has at least `order` tokens."""
        cdef array.array text = array.clone(self.buffer, length, False)
        cdef const SuffixArray* sa
        cdef int64_t row = 0, position, i
        cdef int64_t total = self.gather(NULL, 0)
        for _ in range(64):
            sa = self.pick(total, &row)
            position = suffix_at(sa, row)
            if has_tokens(sa, position, order):
                break
        else:
            sa = self.pick_rare(order, &position)
        for i in range(length):
            text.data.as_uints[i] = common_token_at(sa, position + i)
        confirm_parts(self.parts)
        return text

    def knows(self, array.array context not None):
        cdef Search search
        cdef const uint32_t* own
        cdef int64_t i, total = 0, length = len(context)
        array.resize_smart(self.buffer, length)
        for i in range(self.parts.count):
            own = in_own_symbols(
                &self.parts.sa[i], context.data.as_uints, length, self.buffer.data.as_uints
            )
            total += find(&self.parts.sa[i], &search, own, length)
        confirm_parts(self.parts)
        return total > 0

    def can_continue(self, array.array context not None):
        array.resize_smart(self.buffer, len(context))
        total = self.gather(context.data.as_uints, len(context))
        confirm_parts(self.parts)
        return total > 0

    def write(self, array.array text not None, int64_t length):
        """Append up to `length` sampled tokens to `text`, and return how many were appended."""
        cdef int64_t before = len(text), size = before, known, total, row = 0
        cdef const SuffixArray* sa
        cdef Miss miss = Miss(0, 0, 0)
        cdef time_t heard = 0
        array.resize_smart(text, before + length)
        array.resize_smart(self.buffer, min(self.context, before + length))
        cdef uint32_t* symbols = text.data.as_uints
        with nogil:
            while size < before + length:
                known = min(self.context, size)
                if miss.place:
                    total = self.gather_after(miss, symbols + size, known)
                else:
                    total = self.gather(symbols + size - known, known)
                if total == 0:
                    break
                sa = self.pick(total, &row)
                symbols[size] = in_common(sa, row_token(sa, row, known))
                if known >= LONG:
                    miss = Miss(0, known, symbols[size])
                    if total >= COMMON:
                        miss.place = self.first_place()
                    heed_interrupt(&heard)
                size += 1
        confirm_parts(self.parts)
        del text[size:]
        return size - before

    cdef int64_t gather(self, const uint32_t* context, int64_t length) noexcept nogil:
        cdef const SuffixArray* sa
        cdef const uint32_t* own
        cdef int64_t total = 0, i, first, count
        for i in range(self.parts.count):
            sa = &self.parts.sa[i]
            first, count = 0, sa.count
            if length:
                own = in_own_symbols(sa, context, length, self.buffer.data.as_uints)
                count = continuations(sa, own, length, &first)
            self.choices[i] = Range(first, first + count)
            total += count
        return total

    cdef int64_t gather_after(self, Miss miss, const uint32_t* end, int64_t length) noexcept nogil:
        """Do the work of `gather` through the cache, since periodic text repeats its contexts."""
        cdef const Search* searches = self.endings.searches
        cdef int64_t total = 0, i
        if not self.endings.longest_after(miss, end, length):
            return 0
        for i in range(self.parts.count):
            self.choices[i] = Range(skip_ended(&self.parts.sa[i], &searches[i]), searches[i].high)
            total += self.choices[i].high - self.choices[i].low
        return total

    cdef size_t first_place(self) noexcept nogil:
        """Return the id of the first row that was gathered."""
        cdef int64_t i = 0
        while self.choices[i].low == self.choices[i].high:
            i += 1
        return self.parts.sa[i].name + self.choices[i].low

    cdef const SuffixArray* pick(self, int64_t total, int64_t* row) noexcept nogil:
        """Draw one of the gathered rows into `row`, and return its part."""
        return self.parts.sa + draw_row(self.choices, self.parts.count, total, &self.state, row)

    cdef const SuffixArray* pick_rare(self, int64_t order, int64_t* position) noexcept nogil:
        """Draw an n-gram by reservoir sampling of the documents, for when few rows have one."""
        cdef const SuffixArray* sa
        cdef const SuffixArray* chosen = self.parts.sa
        cdef int64_t i, document, first, size
        cdef uint64_t total = 0, drawn
        position[0] = 0
        for i in range(self.parts.count):
            sa = &self.parts.sa[i]
            for document in range(document_at(sa, 0), document_at(sa, sa.span - 1) + 1):
                size = starts_in(sa, document, order, &first)
                total += size
                drawn = random_below(&self.state, total) if size else 0
                if drawn < <uint64_t>size:
                    chosen, position[0] = sa, first + drawn
        return chosen


cdef inline int64_t starts_in(
    const SuffixArray* sa, int64_t document, int64_t length, int64_t* first
) noexcept nogil:
    """Count a document's n-grams that start in this part, and store where the first does."""
    cdef uint64_t start = max(document_start(sa, document), <uint64_t>sa.origin)
    cdef uint64_t end = min(document_start(sa, document + 1), <uint64_t>(sa.origin + sa.length))
    first[0] = min(start - sa.origin, <uint64_t>sa.span)
    return max(min(<int64_t>end - sa.origin - length, sa.span) - first[0], 0)
