"""Blocks of whole records with their documents, which the rules judge and the writers write."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress, groupby
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from ..errors import DamagedIndexError, Error
from ..sources.record_shapes import Header, Shape, piece_spans, restored, with_texts
from ..support.arrays import Array
from ..support.failures import first_line
from ..text.batch import Given
from .deletions import Deletions, Range, without_passages

# These formats have no records, so each document is written as one. None means an older index.
LOOSE_FORMATS = ("text", "ids", "ivtff", "strings", None)


class BlockTokens(Protocol):
    """The tokens of the documents that a block had when it was read."""

    def counts(self) -> Array: ...

    def keys(self, documents: Array) -> tuple[Array, Array]:
        """Return a key per token, with a spare slot after each document, and those slots."""


class Documents(NamedTuple):
    """A block's documents, as columns. They include tokenless texts and records with no text."""

    starts: Array  # byte offsets in the block's text
    ends: Array
    owners: Array  # the index of each document's record
    lines: Array
    is_blank: Array
    is_framing: Array  # it stands for a part of its file outside any record, such as a bracket
    is_lacking: Array  # it has no original text, only its decoded tokens
    originals: Array  # its index in the block as that was read, before any removal
    sources: Sequence[str]
    metadata: Sequence[bytes]


class BlockRecords(NamedTuple):
    starts: Array
    ends: Array
    is_cut: Array
    shapes: Sequence[bytes]
    raw: Sequence[Any]  # the records as they were read; empty if they come from an index


@dataclass(frozen=True)
class Block:
    header_text: bytes
    text: bytes  # ids are written as decimals
    records: BlockRecords
    documents: Documents
    tokens: BlockTokens
    files: list[str]  # every file that had records in the block when it was read
    is_raw: bool  # its text is bytes, which need not be UTF-8
    is_continued: bool = False  # its first record is a text file that began earlier
    tidied: Given | None = None  # the documents as the default rules tidy them, if already known
    spelled: Given | None = None  # the documents' decoded text, if they are a tokenizer's ids
    index_name: str | None = None  # if it was read back from an index

    def __len__(self) -> int:
        return len(self.documents.starts)

    @property
    def header(self) -> Header:
        return parsed(self.header_text)

    @property
    def is_loose(self) -> bool:
        return self.header.get("format") in LOOSE_FORMATS

    @property
    def given(self) -> Given:
        return Given(np.frombuffer(self.text, np.uint8), *self.documents[:2])

    def taking_apart(self) -> AbstractContextManager[None]:
        """Return a context that reports errors as damage, if the block came from an index.

        Wrap only the code that walks the block's header, shapes or metadata.
        """
        return nullcontext() if self.index_name is None else taking_apart(self.index_name)

    def first_documents(self) -> Array:
        """Return the index of each record's first document."""
        return np.asarray(self.documents.owners.searchsorted(np.arange(len(self.records.starts))))

    def metadata_of_records(self) -> list[bytes]:
        if len(self) == len(self.records.starts):
            return list(self.documents.metadata)
        return [self.documents.metadata[first] for first in self.first_documents().tolist()]

    def values(self, which: Array | None = None, *, exact: bool = True) -> Iterator[Any]:
        """Yield the chosen records, or all of them, as Python values. Framing yields None.

        Unless `exact` is true, NaN and the infinities become None.
        """
        header, records, metadata = self.header, self.records, self.metadata_of_records()
        starts, ends = records.starts.tolist(), records.ends.tolist()
        for number in range(len(starts)) if which is None else which.tolist():
            shape = parsed(records.shapes[number])
            shape = shape if exact else shape | {"exact": {}}
            text = self.text[starts[number] : ends[number]]
            yield restored(header, shape, metadata[number], text) if "fields" in shape else None

    def notes(self) -> list[Any]:
        """Return each record's note, which holds what its format needs to write it back."""
        return [parsed(shape).get("note") for shape in self.records.shapes]

    def pieces(self, record: int) -> list[Range]:
        """Return the byte range of each text field of a record."""
        start, end = int(self.records.starts[record]), int(self.records.ends[record])
        if self.is_loose or _has_one_piece(self.records.shapes[record]):
            return [(start, end)]
        return piece_spans(self.header, parsed(self.records.shapes[record]), self.text, start, end)

    def by_file(self) -> Iterator[tuple[str, Self]]:
        if len(self.files) == 1:
            yield self.files[0], self
            return
        runs = ((name, sum(1 for _ in same)) for name, same in groupby(self.documents.sources))
        start, (owner, count) = 0, next(runs, (None, 0))
        for name in self.files:
            stop = start + count * (name == owner)
            yield name, self._some(slice(start, stop))
            if name == owner:
                start, (owner, count) = stop, next(runs, (None, 0))

    def without(self, is_gone: Array, cuts: Sequence[Range] = ()) -> Self:
        """Return a copy of the block without some documents and some byte ranges of its text.

        A record is removed when its last document is.
        """
        if not is_gone.any() and not cuts:
            return self
        ranges, unit = list(cuts), self.header.get("documents", "file")
        (starts, ends, owners), is_text = self.documents[:3], self.header.get("format") == "text"
        partly = (
            np.flatnonzero(is_gone & np.isin(owners, owners[~is_gone])) if unit != "file" else ()
        )
        for record, same in groupby(partly, owners.__getitem__):
            some = list(same)
            spans = list(zip(starts[some].tolist(), ends[some].tolist(), strict=True))
            ranges += without_passages(self.text, spans, self.pieces(record), unit, is_open=is_text)
        rest = self._some(~is_gone)
        return rest._deleting(Deletions(ranges)) if ranges else rest

    def _some(self, which: Array | slice) -> Self:
        documents = Documents(*(_chosen(column, which) for column in self.documents))
        stays = np.zeros(len(self.records.starts), bool)
        stays[documents.owners] = True
        kept: Array | slice = stays
        if isinstance(which, slice) and len(documents.owners):  # a block may have very many files
            kept = slice(documents.owners[0], documents.owners[-1] + 1)
        return replace(
            self,
            records=BlockRecords(*(_chosen(column, kept) for column in self.records)),
            documents=documents._replace(owners=stays.cumsum()[documents.owners] - 1),
            is_continued=self.is_continued and bool(stays[:1].all()),
            tidied=None,
            spelled=None,
        )

    def _deleting(self, deletions: Deletions) -> Self:
        text, records, documents = deletions.applied(self.text), self.records, self.documents
        starts, ends = deletions.moved(records.starts), deletions.moved(records.ends)
        is_cut, shapes = ends - starts < records.ends - records.starts, list(records.shapes)
        for record in np.flatnonzero(is_cut).tolist():
            if len(pieces := self.pieces(record)) > 1:
                texts = [text[start:end] for start, end in deletions.moved(np.array(pieces))]
                shapes[record] = with_texts(parsed(shapes[record]), texts)
        return replace(
            self,
            text=text,
            records=BlockRecords(starts, ends, is_cut, shapes, records.raw),
            documents=documents._replace(
                starts=deletions.moved(documents.starts), ends=deletions.moved(documents.ends)
            ),
        )


@contextmanager
def taking_apart(index_name: str) -> Iterator[None]:
    """Report errors from an index's outline or metadata as damage, since JSON can be forged."""
    of_shape = LookupError, TypeError, AttributeError, RecursionError
    of_value = ValueError, OverflowError, NotImplementedError  # Arrow raises the last for a type
    try:
        yield
    except Error:
        raise
    except (*of_shape, *of_value) as error:
        fault = f"its records cannot be read ({first_line(error)})"
        raise DamagedIndexError(index_name, fault) from error


@lru_cache(1 << 10)
def parsed(text: bytes) -> Shape:
    """Parse a shape or a header. The result is cached, so callers must not change it."""
    return dict(json.loads(text or b"{}"))


@lru_cache(1 << 10)
def _has_one_piece(shape: bytes) -> bool:
    return sum(len(pieces) for _, pieces in parsed(shape).get("fields", ())) == 1


def framing_among(header: Header, shapes: Sequence[bytes], owners: Array, is_blank: Array) -> Array:
    """Mark the documents that are framing. A blank text file counts, as it is not a record."""
    if header.get("format") in LOOSE_FORMATS:
        return is_blank & (header.get("format") == "text")
    is_framing = is_blank.copy()
    is_framing[is_blank] = ["fields" not in parsed(shapes[n]) for n in owners[is_blank].tolist()]
    return is_framing


def _chosen(column: Any, which: Array | slice) -> Any:
    if not len(column):
        return column
    if isinstance(which, slice) or not isinstance(column, (list, tuple)):
        return column[which]
    return list(compress(column, which.tolist()))
