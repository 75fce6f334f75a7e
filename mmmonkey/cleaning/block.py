"""Some whole records, with the documents in them: what rules judge, and what writers write."""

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

# Their documents came from no record, so each is written as one. None is for an older index.
LOOSE_FORMATS = ("text", "ids", "ivtff", "strings", None)


class BlockTokens(Protocol):
    """Those of the documents that a block had when it was read."""

    def counts(self) -> Array: ...

    def keys(self, documents: Array) -> tuple[Array, Array]:
        """A key for each token, with a spare place after each document; and where those are."""


class Documents(NamedTuple):
    """Here a text with no token is one too, and so is a record with no text."""

    starts: Array  # in the block's text
    ends: Array
    owners: Array  # each one's record
    lines: Array
    is_blank: Array
    is_framing: Array  # it stands for a part of its file that is no record, such as a bracket
    is_lacking: Array  # it has only what its tokens spell
    originals: Array  # its number among those that the block had when it was read
    sources: Sequence[str]
    metadata: Sequence[bytes]


class BlockRecords(NamedTuple):
    starts: Array
    ends: Array
    is_cut: Array
    shapes: Sequence[bytes]
    raw: Sequence[Any]  # none, if they come from an index


@dataclass(frozen=True)
class Block:
    header_text: bytes
    text: bytes  # ids are written as decimals
    records: BlockRecords
    documents: Documents
    tokens: BlockTokens
    files: list[str]  # all that it had records of
    is_raw: bool  # its text is bytes, which need not be UTF-8
    is_continued: bool = False  # its first record is a text file that began earlier
    tidied: Given | None = None  # the documents, if they are at hand as the usual rules tidy them
    spelled: Given | None = None  # what the documents spell, if they are a tokenizer's ids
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
        """Guard code that walks its header, shapes or metadata, and no more than that code."""
        return nullcontext() if self.index_name is None else taking_apart(self.index_name)

    def first_documents(self) -> Array:
        """Each record's."""
        return np.asarray(self.documents.owners.searchsorted(np.arange(len(self.records.starts))))

    def metadata_of_records(self) -> list[bytes]:
        if len(self) == len(self.records.starts):
            return list(self.documents.metadata)
        return [self.documents.metadata[first] for first in self.first_documents().tolist()]

    def values(self, which: Array | None = None, *, exact: bool = True) -> Iterator[Any]:
        """Some records, or all, as Python's values; None for framing.

        Unless they are `exact`, they have null for NaN and the infinities.
        """
        header, records, metadata = self.header, self.records, self.metadata_of_records()
        starts, ends = records.starts.tolist(), records.ends.tolist()
        for number in range(len(starts)) if which is None else which.tolist():
            shape = parsed(records.shapes[number])
            shape = shape if exact else shape | {"exact": {}}
            text = self.text[starts[number] : ends[number]]
            yield restored(header, shape, metadata[number], text) if "fields" in shape else None

    def notes(self) -> list[Any]:
        """What each record's format has noted of it."""
        return [parsed(shape).get("note") for shape in self.records.shapes]

    def pieces(self, record: int) -> list[Range]:
        """The text of each of its fields."""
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
        """Less some documents and ranges of the text. A record goes with its last document."""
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
    """An index's outline and metadata are JSON, which may hold anything if it was forged."""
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
    """A shape or a header, which nobody may change."""
    return dict(json.loads(text or b"{}"))


@lru_cache(1 << 10)
def _has_one_piece(shape: bytes) -> bool:
    return sum(len(pieces) for _, pieces in parsed(shape).get("fields", ())) == 1


def framing_among(header: Header, shapes: Sequence[bytes], owners: Array, is_blank: Array) -> Array:
    """A text file is no record, so one that is blank is only framing."""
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
