"""The first pass of a build, which spools tokens and documents to disk as they arrive."""

import os
from itertools import compress

import numpy as np

from ..storage.labels import LabelWriter
from ..storage.section_writer import SectionWriter
from ..support.arrays import Array, narrowest
from ..support.spool import Scratch
from ..text.batch import Batch
from .compact_writer import write_line_gaps
from .originals_writer import GivenText
from .outliner import Outliner
from .reused_parts import Earlier


class Collector:
    def __init__(self, scratch: Scratch) -> None:
        self.numbers, self._starts, self._lines = scratch.spool(), scratch.spool(), scratch.spool()
        self._scratch, self._breaks = scratch, scratch.spool()
        self._sources, self._metadata = LabelWriter(scratch), LabelWriter(scratch)
        self.given, self._outline = GivenText(scratch), Outliner(scratch)
        self.documents = self.longest_document = self.skipped = 0
        self.earlier: list[Earlier] = []
        self._unfinished = 0  # tokens so far in a document that is still open

    @property
    def positions(self) -> int:
        return self.numbers.size

    @property
    def tokens(self) -> int:
        """Return the number of positions less the 0s that end documents: one for each row."""
        return self.positions - self.documents

    def add(self, batch: Batch, numbers: Array) -> None:
        """Append a batch's token numbers, which have a 0 after each span. Drop empty documents.

        A span `begins` a document if it has tokens and does not continue one. It `closes` a
        document, and keeps its 0, if that document has a token and does not continue in the next
        batch.
        """
        self.skipped += batch.skipped
        if batch.opens_index is not None:
            self.earlier.append(Earlier(batch.opens_index, self.positions))
        ends = batch.zeros
        if not len(ends):  # a text of blank lines has no paragraph
            self._outline.add_batch(batch, np.empty(0, bool), goes_on=False)
            return
        lengths = np.diff(ends, prepend=-1) - 1
        begins = lengths > 0
        begins[0] &= self._unfinished == 0
        self._outline.add_batch(batch, begins, goes_on=self._unfinished > 0)
        totals = lengths.copy()
        totals[0] += self._unfinished
        closes = totals > 0
        closes[-1] &= not batch.unfinished
        self._unfinished = int(totals[-1]) if batch.unfinished else 0
        self.longest_document = max(self.longest_document, int(totals.max()))

        self.given.add(batch, closes)
        kept = lengths + closes
        self._add_documents(batch, begins, self.positions + np.cumsum(kept) - kept)
        self._add_breaks(batch, closes)
        if closes[:-1].all():
            self.numbers.append(numbers[: kept.sum()])
        else:
            self.numbers.append(np.delete(numbers, ends[~closes]))

    def write_documents(self, writer: SectionWriter, compact: bool) -> Array:
        """Write the sections that describe the documents, and return the documents' starts."""
        self._starts.append(np.array([self.positions]))
        starts = writer.add_pieces("document_starts", np.dtype(np.uint64), self._starts.drain())
        writer.add_pieces("document_lines", narrowest(self._lines.greatest), self._lines.drain())
        if self._breaks.size and compact:
            write_line_gaps(writer, self._breaks, self._scratch)
        elif self._breaks.size:
            writer.add_pieces("line_breaks", narrowest(self.positions), self._breaks.drain())
        self._sources.write(writer, "sources")
        self._metadata.write(writer, "metadata")
        self._outline.write(writer)
        return writer.read_back(starts)

    def _add_breaks(self, batch: Batch, closes: Array) -> None:
        """Record the line breaks' positions, allowing for the 0s that `add` drops."""
        if not len(batch.breaks):
            return
        # A damaged index's vocabulary may decode to fewer tokens than the index had.
        breaks = np.minimum(batch.breaks, batch.zeros[-1])
        spans = batch.zeros.searchsorted(breaks)
        gone_before: Array = np.cumsum(~closes) - ~closes
        stays = closes.copy()
        stays[-1] |= batch.unfinished
        self._breaks.append((self.positions + breaks - gone_before[spans])[stays[spans]])

    def _add_documents(self, batch: Batch, begins: Array, starts: Array) -> None:
        if not begins.any():
            return
        self._starts.append(starts[begins])
        self._lines.append(batch.lines[begins])
        chosen = begins.tolist()
        names = compress(batch.sources, chosen) if batch.sources else [batch.source]
        labels = (os.fsencode(name).replace(b"\n", b" ") for name in names)
        self._sources.label_from(self.documents, labels)
        metadata = compress(batch.metadata, chosen) if batch.metadata else [b""]
        self._metadata.label_from(self.documents, metadata)
        self.documents += int(begins.sum())
