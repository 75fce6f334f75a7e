"""Tracking which positions remain as documents are removed, and which passages are repeats."""

from collections.abc import Callable

import numpy as np

from ...suffixes._part import TOKEN_PADDING
from ...support.arrays import Array
from ...support.spool import Scratch
from ...support.threads import in_parallel, slices
from ..readers.corpus_reader import CorpusReader
from ..readers.positions import document_bounds
from ._first_copies import CopyScan
from ._kept_positions import clear, covered, fill_sieve
from .document_window import check_documents

STEP = 1 << 14  # documents
RANGES = 64


class KeptPositions:
    """A bit vector with a bit for each position of the corpus, set while the position is kept."""

    def __init__(self, reader: CorpusReader, scratch: Scratch) -> None:
        self.reader, self.scratch = reader, scratch
        self.kept = scratch.zeros(reader.part_offsets()[1] // 64 + 1, np.uint64)
        self.kept[:] = 2**64 - 1
        ends = np.array([check_documents(member) for member in reader.members])
        clear(self.kept, ends, ends + TOKEN_PADDING)

    def remove(self, documents: Array) -> None:
        """Clear the bits of some documents, which must be ascending."""
        clear(self.kept, *document_bounds(self.reader, documents))

    def sieve(self) -> Array:
        """Return the bit vector with its rank table, for a build that filters the sorted rows."""
        return _sieve_of(self.kept, self.scratch)


class LaterRuns:
    """The sequences of `length` tokens that already occurred in an earlier, kept document.

    With `traced`, a second pass also finds where they first occurred.
    """

    def __init__(
        self,
        remains: KeptPositions,
        length: int,
        threads: int,
        tick: Callable[[], None],
        *,
        traced: bool,
    ) -> None:
        self._remains, self._length, self._threads, self._tick = remains, length, threads, tick
        self._reader, scratch = remains.reader, remains.scratch
        self._marks = scratch.zeros(len(remains.kept), np.uint64)
        documents = slices(self._reader.documents, STEP)
        for some in documents:
            _, stops = document_bounds(self._reader, np.arange(some.start, some.stop))
            _set_bits(self._marks, stops - 1)
        self._ends, self._marks[:] = _sieve_of(self._marks, scratch), 0
        self._scan(self._marks)
        if traced:
            starts, asked = scratch.spool(np.int64), scratch.zeros(len(self._marks), np.uint64)
            for some in documents:
                own = covered(self._marks, length, *self._bounds(np.arange(some.start, some.stop)))
                starts.append(own[:, 1])
                _set_bits(asked, own[:, 1])
            self._starts, self._firsts = starts.mapped(), scratch.zeros(starts.size, np.int64)
            if starts.size:
                self._scan(asked, self._starts, self._firsts)

    def stretches(self, documents: Array) -> Array:
        """Return a row for each span that repeats cover in some ascending documents.

        A row has its document's index in `documents`, and the span's start and end in that
        document.
        """
        starts, stops = self._bounds(documents)
        rows = covered(self._marks, self._length, starts, stops)
        rows[:, 1:] -= starts[rows[:, :1]]
        return rows

    def first_copies(self, documents: Array, starts: Array) -> Array:
        """Return, for each span, the corpus position of the first copy of its opening sequence."""
        positions = self._bounds(documents)[0] + starts
        return np.asarray(self._firsts[self._starts.searchsorted(positions)])

    def _bounds(self, documents: Array) -> tuple[Array, Array]:
        return document_bounds(self._reader, documents)

    def _scan(self, *arrays: Array) -> None:
        parts, (offsets, _) = self._reader.suffix_array_to_scan, self._reader.part_offsets()
        scan = CopyScan(parts, offsets, self._length, self._remains.kept, self._ends, *arrays)
        ranges = self._reader.row_ranges(RANGES)
        for _ in in_parallel(lambda rows: scan.through(*rows), ranges, self._threads):
            self._tick()


def _sieve_of(bits: Array, scratch: Scratch) -> Array:
    sieve = scratch.zeros(2 * len(bits), np.uint64).reshape(-1, 2)
    fill_sieve(bits, sieve)
    return sieve


def _set_bits(bits: Array, positions: Array) -> None:
    np.bitwise_or.at(bits, positions >> 6, np.uint64(1) << (positions & 63).astype(np.uint64))
