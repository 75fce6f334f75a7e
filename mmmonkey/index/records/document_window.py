"""Reading a corpus in order, in windows of whole documents, with their outline and text."""

import json
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ...sources.json_text import as_metadata
from ...storage._outline import Mark
from ...storage.outline import DOCUMENT, UNKNOWN, read_outline
from ...support.arrays import Array
from ...support.failures import parsing
from ...support.threads import slices
from ...text._integer_symbols import decimals
from ...text.batch import Given
from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import METADATA, ORIGINAL_TEXT, OUTLINE, FileReader

# The limits of a window, which a single large record may exceed.
MOST_POSITIONS, MOST_DOCUMENTS, MOST_OUTLINE = 1 << 17, 1 << 11, 1 << 18
STEP = 1 << 14  # documents


class Spelled(NamedTuple):
    documents: Given
    places: Array  # where each token starts and ends in the text, if requested


class DocumentWindow:
    """A range of consecutive documents in one file, numbered within that file."""

    def __init__(self, member: FileReader, table: Array | None, documents: range) -> None:
        self._member, self._table = member, table
        self._documents = np.arange(documents.start, documents.stop)
        self.path, self.rules = member.file.path, member.rules
        self.has_originals = member.originals is not None
        self._spaces_tokens = self.rules.is_spelled and bool(self.rules.gap)
        starts = _starts(member)[documents.start : documents.stop + 1]
        self._extent = slice(int(starts[0]), int(starts[-1]))
        self.zeros = starts[1:] - starts[0] - 1  # each document's final 0, as a window offset
        self.lengths = np.diff(starts) - 1

    def __len__(self) -> int:
        return len(self._documents)

    @property
    def positions(self) -> int:
        return self._extent.stop - self._extent.start

    @property
    def was_given_as_ids(self) -> bool:
        """Whether the input was ids. Edition 1 never kept text, so lacking it proves nothing."""
        traits = self.rules.traits
        has_no_text = not self.has_originals and self.rules.keeps_original_text
        return traits.takes_ids and (has_no_text or not traits.takes_text)

    @property
    def is_literal(self) -> bool:
        return self._member.codec.is_literal

    def sources(self) -> list[str]:
        sources = self._member.raw_labels("sources", self._documents)
        names = {source: os.fsdecode(source) for source in set(sources)}
        return list(map(names.__getitem__, sources))

    def lines(self) -> Array:
        return self._member.scan.arrays["document_lines"].take(self._documents).astype(np.int64)

    def metadata(self) -> list[bytes]:
        """Return each document's metadata as a JSON object, or as empty bytes if it has none."""
        labels = self._member.raw_labels("metadata", self._documents)
        if self._member.file.directory.version > 1 and not self.rules.allows_nan_in_metadata:
            return labels
        with parsing(self.path, "its metadata"):
            return list(map(_without_nan, labels))

    def spelled(self, *, as_ids: bool, with_places: bool = False) -> Spelled:
        """Return the documents' text. One with no original text is decoded from its tokens."""
        if not len(self):
            return Spelled(Given(np.empty(0, np.uint8), self.zeros, self.zeros), self.zeros)
        if as_ids:
            ids = self._member.codec.sort_keys(np.maximum(self._own_symbols, 1))
            text, places = decimals(ids, self.zeros)
            ends, lacks = places[self.zeros], np.ones(len(self), bool)
        else:
            with parsing(self.path, ORIGINAL_TEXT):
                text, places, ends, lacks = self._text(with_places)
        starts = np.append(0, ends[:-1, 1])
        if self._spaces_tokens and not as_ids:
            starts += lacks  # past the space before the first token
        data = np.frombuffer(text, np.uint8)
        starts, ends = np.minimum(starts, ends[:, 0]), ends[:, 0].copy()
        return Spelled(Given(data, starts, ends, np.flatnonzero(lacks).tolist()), places)

    def symbols(self) -> Array:
        """Return the symbols in the corpus's numbering, with a 0 after each document."""
        return self._own_symbols if self._table is None else self._table[self._own_symbols]

    def token_keys(self, positions: Array) -> Array:
        with parsing(self.path, "its vocabulary"):
            return self._member.codec.token_keys(np.maximum(self._own_symbols[positions], 1))

    def line_breaks(self) -> Array:
        breaks, extent = self._member.scan.arrays.get("line_breaks"), self._extent
        if breaks is None:
            return np.empty(0, np.int64)
        low, high = breaks.searchsorted(np.array([extent.start, extent.stop], breaks.dtype))
        places = breaks[low:high].astype(np.int64) - extent.start
        if len(places) and not 0 <= places.min() <= places.max() < self.positions:
            raise self._member.damage("its line breaks are out of order")
        return np.asarray(places)

    @cached_property
    def _own_symbols(self) -> Array:
        symbols = self._member.scan.tokens[self._extent]
        if (
            symbols.max(initial=0) > self._member.settings.symbols
            or symbols[self.zeros].any()
            or np.count_nonzero(symbols) != len(symbols) - len(self)
        ):
            raise self._member.damage()
        return np.asarray(symbols)

    def _text(self, with_places: bool) -> tuple[bytes, Array, Array, Array]:
        """Return the text, the offsets of tokens and of 0s, and which documents lack originals."""
        speller, first, size = self._member.speller_to_scan(), self._extent.start, 0
        texts, places, ends, lacks = [], [np.empty((0, 2), np.int64)], [], []
        for some in slices(self.positions, 2 * MOST_POSITIONS):
            bounds = first + some.start, first + some.stop
            text, own, is_lacking = speller.stretch(*bounds, self._spaces_tokens)
            zeros = self.zeros[slice(*self.zeros.searchsorted([some.start, some.stop]))]
            ends.append(own[zeros - some.start] + size)
            lacks.append(is_lacking[zeros - some.start])
            if with_places:
                places.append(own + size)
            texts.append(text)
            size += len(text)
        return b"".join(texts), np.concatenate(places), np.concatenate(ends), np.concatenate(lacks)


def windows(reader: CorpusReader) -> Iterator[tuple[DocumentWindow, bytes, bytes]]:
    """Yield each window, with its source's header and its piece of the outline.

    No record is split between windows, except where `_may_split` allows it.
    """
    for member, table in zip(reader.members, reader.tables, strict=True):
        check_documents(member)
        first = 0
        with parsing(member.file.path, OUTLINE):
            for header, same in groupby(read_outline(member.scan.arrays), itemgetter(0)):
                with parsing(member.file.path, OUTLINE, is_json=True):
                    may_split = _may_split(header)
                pieces = map(itemgetter(1), same)
                for outline in _outlines(pieces, _starts(member)[first:], may_split):
                    documents = range(first, first := first + outline.count(DOCUMENT))
                    yield DocumentWindow(member, table, documents), header, outline


def window_of(reader: CorpusReader, first: int, last: int) -> DocumentWindow:
    """Return a window of the documents `first` to `last`, inclusive, which must share a file."""
    member, own = reader.holder_of(first)
    return DocumentWindow(member, None, range(own, own + last - first + 1))


def headers(reader: CorpusReader) -> list[bytes]:
    """Return the distinct headers in the corpus's outlines."""
    found: dict[bytes, None] = {}
    for member in reader.members:
        with parsing(member.file.path, OUTLINE):
            found |= dict.fromkeys(map(itemgetter(0), read_outline(member.scan.arrays)))
    return list(found)


def check_documents(member: FileReader) -> int:
    """Validate the document starts, which kernels trust. Return the position after the last."""
    starts, end = member.scan.document_starts.view(np.int64), member.tokens + member.documents
    if starts[0] or starts[member.documents] != end:
        raise member.damage()
    for some in slices(member.documents, STEP):
        own = starts[some.start : some.stop + 1]
        if np.diff(own).min() < 2 or own.min() < 0 or own.max() > end:
            raise member.damage()
    return member.first_position + end


def _starts(member: FileReader) -> Array:
    """Return the document starts unchecked. Call `check_documents` first."""
    return member.scan.document_starts.unchecked.view(np.int64)


def _may_split(header: bytes) -> bool:
    """Return whether a window may end between any two documents under this header.

    It may in a text file, which is one record of any length, and where there are no records.
    """
    return header == UNKNOWN or json.loads(header)["format"] in ("text", "ids")


def _outlines(pieces: Iterable[bytes], starts: Array, may_split: bool) -> Iterator[bytes]:
    """Cut the outline into windows. `starts` begins with the first document in `pieces`."""
    held, done = b"", 0
    for piece in pieces:
        held += piece
        data = np.frombuffer(held, np.uint8)
        marks = np.flatnonzero(data >= Mark.RECORD)
        is_document = data[marks] == Mark.DOCUMENT
        is_cut = ~is_document
        if may_split:  # but a record's first document stays with its head
            is_cut[1:] |= is_document[:-1]
        cuts, counts = marks[is_cut], (is_document.cumsum() - is_document)[is_cut] + done
        at = 0
        while (least := int(cuts.searchsorted(at, "right"))) < len(cuts):
            fitting = int(starts.searchsorted(starts[done] + MOST_POSITIONS, "right")) - 1
            most = counts.searchsorted(min(fitting, done + MOST_DOCUMENTS), "right")
            chosen = max(min(most, cuts.searchsorted(at + MOST_OUTLINE)) - 1, least)
            yield held[at : (at := int(cuts[chosen]))]
            done = int(counts[chosen])
        held = held[at:]
    if held:
        yield held


def _without_nan(label: bytes) -> bytes:
    """Replace NaN and infinities by null: version 1 may hold them, but JSON cannot."""
    if b"NaN" in label or b"Infinity" in label:
        return as_metadata(METADATA.decode(label.decode()))
    return label
