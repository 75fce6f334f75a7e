"""Counting the occurrences of exact queries."""

cimport cython
from cpython cimport array
from libc.stdint cimport int64_t, uint32_t

from ...suffixes._batched_search cimport COLD_LANES, LANES, Lane, find_together
from ...suffixes._part cimport Parts, confirm_parts
from ...suffixes._binary_search cimport Search, find
from ...support._pages cimport is_cold
from ...text._apostrophes cimport has_loose_apostrophe
from ...text._integer_symbols cimport Numbering

from ...support.hints import hint_at_pattern


cdef enum:
    FEW = 64


cdef int64_t count(Parts parts, const uint32_t* symbols, int64_t length) except -1:
    cdef Search search
    cdef int64_t total = 0
    cdef Py_ssize_t i
    for i in range(parts.count):  # this keeps the GIL: releasing it costs more than a search
        total += find(&parts.sa[i], &search, symbols, length)
    confirm_parts(parts)
    return total


@cython.final
cdef class Counts:
    """Counts a query across files. A short list of ids is counted without a Python frame."""

    cdef list files
    cdef object of_text
    cdef bint are_subwords

    def __cinit__(self, files, of_text, bint are_subwords):
        """Each file is a tuple `(parts, codec, codec.encode, codec.id_numbering)`.

        `of_text` counts a string that needs more than one search.
        """
        self.files, self.of_text, self.are_subwords = list(files), of_text, are_subwords

    cpdef of(self, query):
        cdef uint32_t few[FEW]
        cdef array.array symbols
        cdef Numbering numbering
        cdef Parts parts
        cdef int64_t total = 0
        if self.of_text is not None and isinstance(query, str):
            if self.are_subwords or has_loose_apostrophe(<str>query):
                return self.of_text(query)
        if is_cold():
            return self.in_all_together(query)
        for parts, codec, encode, numbering in self.files:
            if numbering is not None and numbering.fill(query, few, FEW):
                total += count(parts, few, len(query))
            else:
                symbols = encode(query) or codec.encode_query(query)
                total += count(parts, symbols.data.as_uints, len(symbols))
        return total

    cdef in_all_together(self, query):
        """Search all the parts in lockstep, so that their disk reads overlap."""
        cdef Lane lanes[LANES]
        cdef array.array symbols
        cdef Parts parts
        cdef int64_t total = 0, start
        cdef int i, size
        searches = []
        for parts, codec, _, _ in self.files:
            symbols = codec.encode_query(query)
            searches += [(parts, part, symbols) for part in range(parts.count)]
        for start in range(0, len(searches), LANES):
            size = min(len(searches) - start, <int64_t>LANES)
            for i in range(size):
                parts, part, symbols = searches[start + i]
                lanes[i].sa = &parts.sa[<Py_ssize_t>part]
                lanes[i].search.query, lanes[i].search.length = symbols.data.as_uints, len(symbols)
            with nogil:
                find_together(lanes, size, True)
            for i in range(size):
                total += lanes[i].search.high - lanes[i].search.low
        for parts, _, _, _ in self.files:
            confirm_parts(parts)
        return total


cdef class Counting:
    """The base class that gives `Index` a compiled `count`, to save a fifth of a call's time."""

    cdef public Counts _counts  # None once the index is closed

    def count(self, query, pattern=False, ignore_case=False, where=None, edits=None):
        """Count the occurrences of a query, including overlapping ones.

        A plain query takes one search in each part of the index.
        """
        if pattern or ignore_case or where is not None or edits is not None or self._counts is None:
            return self._count_hits(
                query, pattern=pattern, ignore_case=ignore_case, where=where, edits=edits
            )
        total = self._counts.of(query)
        if not total and isinstance(query, str) and ("*" in <str>query or "|" in <str>query):
            hint_at_pattern()
        return total


def matching_rows(Parts parts not None, array.array query not None):
    """Return, for each part, the half-open range of rows that begin with the query."""
    cdef Search search
    cdef Py_ssize_t i
    ranges = []
    for i in range(parts.count):
        find(&parts.sa[i], &search, query.data.as_uints, len(query))
        ranges.append((search.low, search.high))
    confirm_parts(parts)
    return ranges


def count_many(
    Parts parts not None,
    const uint32_t[::1] symbols not None,
    const int64_t[::1] bounds not None,
    int64_t[::1] counts not None,
):
    """Add to `counts[i]` the count of `symbols[bounds[i]:bounds[i + 1]]`."""
    cdef Lane lanes[COLD_LANES]
    cdef Py_ssize_t part, start
    cdef int i, size
    cdef bint cold
    with nogil:
        for part in range(parts.count):
            start = 0
            while start < counts.shape[0]:
                cold = is_cold()
                size = min(counts.shape[0] - start, <Py_ssize_t>(COLD_LANES if cold else LANES))
                for i in range(size):
                    lanes[i].sa = &parts.sa[part]
                    lanes[i].search.query = &symbols[0] + bounds[start + i]
                    lanes[i].search.length = bounds[start + i + 1] - bounds[start + i]
                if cold:  # two calls, so that the warm one is compiled without page requests
                    find_together(lanes, size, True)
                else:
                    find_together(lanes, size, False)
                for i in range(size):
                    counts[start + i] += lanes[i].search.high - lanes[i].search.low
                start += size
    confirm_parts(parts)
