"""Building the outline: all that records hold besides documents, so that they can be restored."""

import json

import numpy as np

from ..storage._outline import Span, outline_of
from ..storage.outline import CLOSE, DOCUMENT, OPEN, OutlineWriter
from ..support.arrays import Array
from ..support.spool import Scratch
from ..text.batch import Batch, Given, Records


class Outliner(OutlineWriter):
    def __init__(self, scratch: Scratch) -> None:
        super().__init__(scratch)
        # The text of an unfinished span that has no token so far, and whether it is blank.
        self._undecided: list[bytes] = []
        self._is_blank = True

    def add_batch(self, batch: Batch, begins: Array, goes_on: bool) -> None:
        """Add a batch's records to the outline.

        `begins` marks the spans that begin a document, and `goes_on` says that the first span
        continues one.
        """
        if batch.outline is not None:
            for header, outline in batch.outline:
                self.add(header, outline)
        elif batch.records is None:
            self.add(batch.header, DOCUMENT * int(np.count_nonzero(begins)))
        else:
            self._add_records(batch, batch.records, begins, goes_on)

    def _add_records(self, batch: Batch, records: Records, begins: Array, goes_on: bool) -> None:
        given = records.text or batch.given
        assert given
        kinds = np.where(begins, Span.INDEXED, Span.TOKENLESS * (batch.ends > batch.starts))
        if goes_on:
            kinds[0] = Span.PASSED
        before = self._settled(batch, given, kinds) if self._undecided else b""
        if batch.unfinished and len(kinds) and kinds[-1] in (Span.BLANK, Span.TOKENLESS):
            self._undecided, self._is_blank = [_text(given, -1)], kinds[-1] == Span.BLANK
            kinds[-1] = Span.PASSED
        bounds = np.column_stack([records.starts, records.ends])
        spans = np.column_stack([given.starts, given.ends, records.owners, kinds])
        heads = _heads(batch, records, begins)
        self.add(records.header, before + outline_of(given.data, bounds, heads, spans))

    def _settled(self, batch: Batch, given: Given, kinds: Array) -> bytes:
        """Continue the undecided text with the first span, and return what the outline gains."""
        if kinds[0] == Span.INDEXED:
            self._undecided = []
            return b""
        self._undecided.append(_text(given, 0))
        self._is_blank, kinds[0] = self._is_blank and kinds[0] == Span.BLANK, Span.PASSED
        if batch.unfinished and len(kinds) == 1:
            return b""
        text, self._undecided = b"".join(self._undecided), []
        return text if self._is_blank else OPEN + text + CLOSE


def _heads(batch: Batch, records: Records, begins: Array) -> list[bytes | None]:
    """Return each record's shape, plus its source, line and metadata if it has no document."""
    heads: list[bytes | None] = list(records.shapes)
    is_bare = np.ones(len(heads), bool)
    is_bare[records.owners[begins]] = False
    for record in np.flatnonzero(is_bare).tolist():
        source = records.sources[record] if records.sources else batch.source
        place = json.dumps([source, int(records.lines[record])]).encode()
        heads[record] = b"\n".join([records.shapes[record], place, records.metadata[record]])
    if records.is_continued:
        heads[0] = None
    return heads


def _text(given: Given, span: int) -> bytes:
    return given.data[given.starts[span] : given.ends[span]].tobytes()
