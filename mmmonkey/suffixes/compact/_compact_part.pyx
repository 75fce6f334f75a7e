"""A compact part, wrapped for use by the other kernels and from NumPy."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.time cimport time_t

import numpy as np

from ...support._interrupts cimport heed_interrupt
from ...support._pages cimport Checked, Pages, confirm, watch_of
from .._successors cimport (
    MEMO_BITS, TOGETHER, Compact, Memo, is_lost, packed_at, sample_of, step_together, symbol_of,
)
from .._gap_sequence cimport Gaps
from .._number_column cimport MOST_BITS, numbers_of
from .._part cimport Part, SuffixArray

from .._part import suffix_bits

cdef uint64_t NOTHING = 0  # a dummy for the columns that are read without a test of the form


def sample_counts(positions, spacing):
    """Return the number of sampled positions and the number of sampled ranks."""
    count = ((positions - 1) >> spacing) + 1
    return count + 1, count


@cython.final
cdef class CompactPart(Part):
    """A compressed suffix array of whole documents. Opening checks sizes, and reads no data."""

    cdef Compact compact
    cdef readonly Gaps successors

    def __init__(
        self,
        const uint64_t[::1] document_starts not None,
        const uint64_t[::1] stretch not None,
        int64_t rows,
        int64_t spacing,
        Gaps successors not None,
        const uint8_t[::1] positions not None,
        const uint8_t[::1] ranks not None,
        first_rows not None,
        *,
        Pages pages=None,
    ):
        cdef int64_t span = len(successors)
        cdef int bits = suffix_bits(span)
        if not (
            len(document_starts) > 1
            and len(stretch) == 2
            and stretch[0] < <uint64_t>1 << MOST_BITS
            and stretch[0] + span == stretch[1]
            and 0 < rows < span
            and 0 < spacing <= 12
            and [len(positions), len(ranks)]
            == [(count * bits + 7) // 8 + 8 for count in sample_counts(span, spacing)]
            and 2 < len(first_rows) <= 2**32
        ):
            raise ValueError("the sizes of a part's columns disagree")
        self.successors = successors
        self.arrays = document_starts, positions, ranks, first_rows, pages
        self.position_type = np.dtype(np.uint64 if bits > 32 else np.uint32)
        cdef Memo* memos = <Memo*>calloc(2 << MEMO_BITS, sizeof(Memo))
        if not memos:
            raise MemoryError
        self.compact = Compact(
            successors.sequence, numbers_of(first_rows, pages), len(first_rows) - 1, span - rows,
            &positions[0], &ranks[0], bits, spacing, memos, memos + (1 << MEMO_BITS),
        )

        cdef SuffixArray* sa = &self.sa
        sa.compact, sa.name = &self.compact, <size_t>memos * 0x9E3779B97F4A7C15ULL
        sa.pages.table = watch_of(pages).table  # no page states, so no page is ever requested
        sa.origin, sa.span, sa.length, sa.count = stretch[0], span, span, rows
        sa.documents, sa.document_count = &document_starts[0], len(document_starts) - 1
        sa.text = sa.suffixes = sa.lcp = <uint8_t*>&NOTHING
        sa.plcp, sa.plcp_count = <uint32_t*>&NOTHING, 1
        sa.first_rows, sa.symbols = self.compact.first_rows, self.compact.symbols
        sa.greatest = sa.symbols - 1

    def __dealloc__(self):
        free(self.compact.symbol_memos)

    @property
    def spacing(self):
        return self.compact.spacing

    def positions(self, int64_t start, int64_t stop, int64_t bound=1LL << MOST_BITS):
        start, stop = max(start, 0), min(stop, self.sa.count)
        positions = np.empty(max(stop - start, 0), np.int64)
        cdef int64_t[::1] cells = positions
        with nogil:
            locate(&self.compact, start + self.compact.ends, cells.shape[0], &cells[0])
        confirm(&self.sa.pages)
        return positions[positions < bound].astype(self.position_type)

    def mark(self, int64_t start, int64_t stop, marks not None):
        positions = self.positions(start, stop)
        np.bitwise_or.at(marks, positions >> 3, (1 << (positions & 7)).astype(np.uint8))

    def ranks(self, int64_t start, int64_t stop):
        """Return the ranks of the positions `start` to `stop`, relative to the part's start."""
        if not 0 <= start <= stop <= self.sa.span:
            raise ValueError("those positions are not the part's")
        ranks = np.empty(stop - start, np.int64)
        cdef int64_t[::1] cells = ranks
        with nogil:
            walk(&self.compact, start, stop, &cells[0])
        confirm(&self.sa.pages)
        return ranks

    def openings(self):
        """Return the positions that start the part's documents, in the order of their rows."""
        ends = np.arange(self.compact.ends)
        documents = np.asarray(self.arrays[0]).view(np.int64)
        documents = Checked(documents, self.arrays[4])
        first = int(documents.searchsorted(self.sa.origin))
        starts = documents.take(first + (ends + 1) % len(ends)) - self.sa.origin
        return starts[self.successors.take(ends).argsort()]

    def symbols(self, const int64_t[::1] ranks not None):
        """Return the first symbol of the suffix at each rank."""
        symbols = np.empty(ranks.shape[0], np.uint32)
        cdef uint32_t[::1] cells = symbols
        cdef int64_t i
        with nogil:
            for i in range(ranks.shape[0]):
                cells[i] = symbol_of(&self.compact, ranks[i])
        confirm(&self.sa.pages)
        return symbols

    def fits_samples(self, const int64_t[::1] ranks not None, int64_t start):
        """Return whether these ranks, of positions from `start` on, agree with the samples."""
        cdef const Compact* part = &self.compact
        cdef int64_t i, place, wrong = 0
        with nogil:
            for i in range(ranks.shape[0]):
                place = sample_of(min(max(ranks[i], 0), self.sa.span - 1), part.spacing)
                wrong += place >= 0 and packed_at(part, part.positions, place) != start + i
        confirm(&self.sa.pages)
        return not wrong


cdef int locate(
    const Compact* part, int64_t first, int64_t count, int64_t* positions
) except -1 nogil:
    """Find the positions of `count` ranks from `first`, by walking from each to a sampled rank.

    Until a walk ends, its cell in `positions` counts its steps.
    """
    cdef int64_t ranks[TOGETHER]
    cdef int64_t* cells[TOGETHER]
    cdef int64_t begun = 0, busy = 0, i, place, span = part.successors.count
    cdef time_t heard = 0
    while busy or begun < count:
        while busy < TOGETHER and begun < count:
            ranks[busy], cells[busy], positions[begun] = first + begun, positions + begun, 0
            busy, begun = busy + 1, begun + 1
        for i in range(busy - 1, -1, -1):
            place = sample_of(ranks[i], part.spacing)
            if place < 0 and not is_lost(part, cells[i][0]):
                cells[i][0] += 1
                continue
            place = packed_at(part, part.positions, max(place, 0))
            cells[i][0] = (place + 2 * span - cells[i][0]) % span
            busy -= 1
            ranks[i], cells[i] = ranks[busy], cells[busy]
        step_together(part, ranks, busy)
        heed_interrupt(&heard)
    return 0


cdef void walk(const Compact* part, int64_t start, int64_t stop, int64_t* found) noexcept nogil:
    """Find the ranks of a range of positions, by walking from several samples in lockstep."""
    cdef int64_t ranks[TOGETHER]
    cdef int64_t spacing = part.spacing, first = start >> spacing << spacing, busy, step, at, i
    while max(first, start) < stop:
        busy = min(((stop - first - 1) >> spacing) + 1, <int64_t>TOGETHER)
        for i in range(busy):
            ranks[i] = packed_at(part, part.ranks, (first >> spacing) + i)
        for step in range(<int64_t>1 << spacing):
            if first + ((busy - 1) << spacing) + step >= stop:
                busy -= 1
            if not busy:
                break
            if step:
                step_together(part, ranks, busy)
            for i in range(busy):
                at = first + (i << spacing) + step
                if at >= start:
                    found[at - start] = ranks[i]
        first += <int64_t>TOGETHER << spacing
