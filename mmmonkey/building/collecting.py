"""The first pass: tokens and documents go to disk, and only their tallies stay in memory."""

import os
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from ..arrays import Array, narrowest
from ..corpus.batch import Batch
from ..errors import InputError
from ..kernel.numbering import tally
from ..storage.frames import LabelWriter
from ..storage.spool import Spool
from ..storage.writing import Writer

MOST_POSITIONS = 2**32 - 1


class Collector:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.numbers, self._starts, self._lines = (
            stack.enter_context(closing(Spool(folder))) for _ in range(3)
        )
        self._sources, self._metadata = (
            stack.enter_context(closing(LabelWriter(folder))) for _ in range(2)
        )
        self.counts = np.zeros(1, np.int64)  # of each number
        self.positions = self.documents = self.longest_document = 0
        self._unfinished = 0  # tokens so far in a document that is still open

    def add(self, batch: Batch, numbers: Array) -> None:
        """Take a batch's numbers, which have a 0 after each span. Empty documents go."""
        ends = np.flatnonzero(numbers == 0)
        if not len(ends):
            return
        lengths = np.diff(ends, prepend=-1) - 1
        begins = lengths > 0
        begins[0] &= self._unfinished == 0
        totals = lengths.copy()
        totals[0] += self._unfinished
        closes = totals > 0
        closes[-1] &= not batch.unfinished
        self._unfinished = int(totals[-1]) if batch.unfinished else 0
        self.longest_document = max(self.longest_document, int(totals.max()))

        kept = lengths + closes
        self._add_documents(batch, begins, self.positions + np.cumsum(kept) - kept)
        if closes[:-1].all():
            self._add_numbers(numbers[: kept.sum()])
        else:
            self._add_numbers(np.delete(numbers, ends[~closes]))

    def write_documents(self, writer: Writer) -> Array:
        """Write the sections about documents, and give their starts."""
        self._starts.append(np.array([self.positions]))
        starts = writer.add_pieces("document_starts", np.dtype(np.uint64), self._starts.drain())
        writer.add_pieces("document_lines", narrowest(self._lines.greatest), self._lines.drain())
        self._sources.write(writer, "sources")
        self._metadata.write(writer, "metadata")
        return writer.read_back(starts)

    def _add_documents(self, batch: Batch, begins: Array, starts: Array) -> None:
        spans = np.flatnonzero(begins).tolist() if batch.metadata else []
        if begins.any():
            self._starts.append(starts[begins])
            self._lines.append(batch.lines[begins])
            self._sources.label_from(self.documents, os.fsencode(batch.source).replace(b"\n", b" "))
            if not spans:
                self._metadata.label_from(self.documents, b"")
        for document, span in enumerate(spans, self.documents):
            self._metadata.label_from(document, batch.metadata[span])
        self.documents += int(begins.sum())

    def _add_numbers(self, numbers: Array) -> None:
        self.positions += len(numbers)
        if self.positions > MOST_POSITIONS:
            raise InputError(
                f"The corpus has more than {MOST_POSITIONS:,} tokens and documents together,"
                " which is the most that one index holds."
            )
        self.numbers.append(numbers)
        if self.numbers.greatest >= len(self.counts):
            self.counts = np.pad(
                self.counts, (0, self.numbers.greatest + 1 - len(self.counts) // 2)
            )
        tally(numbers, self.counts)
