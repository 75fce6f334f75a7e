"""Tokens that are integers: code points, bytes and ids."""

cimport cython
from cpython cimport array
from cpython.long cimport PyLong_AsLongLong, PyLong_AsLongLongAndOverflow
from libc.string cimport memcpy
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

import array

import numpy as np

from ..support._machine cimport unsigned_t
from ..support._pages cimport Pages, confirm, touch, touch_all, watch_of
from ._utf8 cimport read_character

cdef array.array NO_SYMBOLS = array.array("I")


ctypedef fused symbol_t:
    uint8_t
    uint16_t
    uint32_t


def number_spans(
    const uint8_t[::1] text not None,
    const int64_t[::1] starts not None,
    const int64_t[::1] ends not None,
    bint utf8,
):
    """Return each code point or byte of the spans, plus 1, with a 0 after each span."""
    numbers = np.empty(text.shape[0] + starts.shape[0], np.uint32)
    cdef uint32_t[::1] cells = numbers
    cdef int64_t span, at, end, size = 0
    with nogil:
        for span in range(starts.shape[0]):
            at, end = starts[span], ends[span]
            while at < end:
                if utf8:
                    cells[size] = read_character(&text[0], &at, end) + 1
                else:
                    cells[size] = text[at] + 1
                    at += 1
                size += 1
            cells[size] = 0
            size += 1
    return numbers[:size]


def decimals(const int64_t[::1] ids, const int64_t[::1] zeros):
    """Format ids as decimal text, and return that with each id's start and end offsets in it.

    Commas separate a document's ids. `zeros` has the documents' terminators, which get no text.
    """
    text, places = np.empty(21 * ids.shape[0], np.uint8), np.empty((ids.shape[0], 2), np.int64)
    cdef uint8_t[::1] out = text
    cdef int64_t[:, ::1] cells = places
    cdef uint8_t digits[20]
    cdef int64_t document, i, size = 0, first, start = 0
    cdef uint64_t value
    with nogil:
        for document in range(zeros.shape[0]):
            for i in range(start, zeros[document]):
                out[size] = b","
                size += i > start
                value, first = ids[i], 20
                while value or first == 20:
                    first -= 1
                    digits[first], value = 48 + value % 10, value // 10
                memcpy(&out[size], &digits[first], 20 - first)
                cells[i, 0], cells[i, 1], size = size, size + 20 - first, size + 20 - first
            cells[zeros[document], 0] = cells[zeros[document], 1] = size
            start = zeros[document] + 1
    return text[:size].tobytes(), places


def mark(const uint32_t[::1] numbers not None, uint8_t[::1] seen not None):
    """Set `seen[n]` for each number n that is within its bounds. Threads may share `seen`."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(numbers.shape[0]):
            if numbers[i] < seen.shape[0] and not seen[numbers[i]]:
                seen[numbers[i]] = 1


def renumber(
    const unsigned_t[::1] numbers not None,
    const uint32_t[::1] table not None,
    symbol_t[::1] symbols not None,
):
    """Map the numbers through `table`, like `numpy.take` but without widening the indices."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(numbers.shape[0]):
            symbols[i] = table[min(<Py_ssize_t>numbers[i], table.shape[0] - 1)]


@cython.final
cdef class Numbering:
    """A map from each of the sorted `values` to its rank, from 1, and from any other value to 0.

    If `values` is empty, every value below `size` maps to itself plus 1, with no search.
    """

    def __cinit__(self, const uint64_t[::1] values not None, uint64_t size, Pages pages=None):
        self.pages, self.watch = pages, watch_of(pages)
        self.values = values
        self.size = size

    def of_list(self, values):
        cdef array.array symbols = array.clone(NO_SYMBOLS, len(values), False)
        cdef int64_t value
        cdef Py_ssize_t i
        for i in range(len(symbols)):
            value = PyLong_AsLongLong(values[i])
            if value < 0:
                raise OverflowError
            symbols.data.as_uints[i] = self.symbol(value)
        confirm(&self.watch)
        return symbols

    def of_text(self, str text not None):
        cdef array.array symbols = array.clone(NO_SYMBOLS, len(text), False)
        cdef Py_ssize_t i
        cdef uint32_t point
        if not self.knows_latin:
            for point in range(256):
                self.latin[point] = self.symbol(point)
            self.knows_latin = True
        for i in range(len(text)):
            point = <Py_UCS4>text[i]
            symbols.data.as_uints[i] = self.latin[point] if point < 256 else self.symbol(point)
        confirm(&self.watch)
        return symbols

    def of_array(self, const int64_t[::1] values not None):
        cdef array.array symbols = array.clone(NO_SYMBOLS, values.shape[0], False)
        cdef uint32_t* cells = symbols.data.as_uints
        cdef Py_ssize_t i
        cdef int64_t signs = 0
        with nogil:
            for i in range(values.shape[0]):
                signs |= values[i]
                cells[i] = self.symbol(values[i])
        if signs < 0:
            raise OverflowError
        confirm(&self.watch)
        return symbols

    cdef bint fill(self, query, uint32_t* symbols, Py_ssize_t most) noexcept:
        """Write a query's symbols. Return False unless it is a list of up to `most` plain ids."""
        cdef int64_t value
        cdef int overflow
        cdef Py_ssize_t i
        if type(query) is not list or len(<list>query) > most:
            return False
        for i in range(len(<list>query)):
            item = (<list>query)[i]
            value = PyLong_AsLongLongAndOverflow(item, &overflow) if type(item) is int else -1
            if value < 0:
                return False
            symbols[i] = self.symbol(value)
        return True

    cdef uint32_t symbol(self, uint64_t value) noexcept nogil:
        cdef Py_ssize_t at = 0, size = self.values.shape[0], half
        if size == 0:
            return value + 1 if value < self.size else 0
        while size > 1:
            half = size >> 1
            at = at + half if self.values[at + half] <= value else at
            size -= half
        # The result is right if the two values around it are, so only their pages are verified.
        size = self.values.shape[0]
        touch_all(&self.watch, &self.values[at], &self.values[min(at + 1, size - 1)])
        return at + 1 if self.values[at] == value else 0

    cdef uint64_t value(self, uint64_t symbol) noexcept nogil:
        """Return a symbol's value. For symbol 0, the result is greater than any real value."""
        cdef uint64_t place = symbol - 1
        if place >= <uint64_t>self.values.shape[0]:
            return place
        touch(&self.watch, &self.values[place])
        return self.values[place]
