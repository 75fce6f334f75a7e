"""Batches of documents, which every reader produces and every unit consumes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..support.arrays import Array

Each = TypeVar("Each")

BATCH_SIZE = 1 << 18  # bytes or ids
RECORD_COST = 16  # added to each record's size, so that a batch cannot hold too many tiny ones
BETWEEN_FIELDS = "\n\n"
BLANK_LINE = BETWEEN_FIELDS.encode()  # this also separates the tidied texts of a batch


def in_groups(
    items: Iterable[Each], weigh: Callable[[Each], int], size: int
) -> Iterator[list[Each]]:
    """Group consecutive items. A group ends with the item that brings its weight up to `size`."""
    group, weight = [], 0
    for item in items:
        group.append(item)
        weight += weigh(item)
        if weight >= size:
            yield group
            group, weight = [], 0
    if group:
        yield group


class Item(str):
    """A test item made of several fields of text, each of which is matched separately."""

    fields: tuple[str, ...]

    def __new__(cls, pieces: Iterable[str]) -> "Item":
        fields = tuple(filter(None, pieces))
        item = super().__new__(cls, BETWEEN_FIELDS.join(fields))
        item.fields = fields
        return item

    def __reduce__(self) -> tuple[type["Item"], tuple[tuple[str, ...]]]:
        return Item, (self.fields,)


class Given(NamedTuple):
    """UTF-8 texts, as spans of one array. In a batch, these are the originals, before tidying."""

    data: Array
    starts: Array
    ends: Array
    lacking: Sequence[int] = ()  # the indices of the spans whose original text is not available

    @classmethod
    def of(cls, texts: Sequence[bytes], between: bytes = b"") -> "Given":
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        ends = np.cumsum(lengths + len(between)) - len(between)
        return cls(np.frombuffer(between.join(texts), np.uint8), ends - lengths, ends)

    def texts(self) -> list[bytes]:
        text = self.data.tobytes()
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [text[start:end] for start, end in spans]


class Records(NamedTuple):
    """The records that a batch's spans came from. A text file, or a piece of one, is one record."""

    header: bytes  # their file's header in the outline
    starts: Array  # the offset of each record's text in the batch's `given`
    ends: Array
    owners: Array  # the index of each span's record
    lines: Array
    shapes: Sequence[bytes]
    metadata: Sequence[bytes]
    sources: Sequence[str] = ()  # file names, if the records are whole files
    is_continued: bool = False  # the first record began in an earlier batch
    raw: Sequence[Any] = ()  # each record as its format's library holds it, for copying
    text: Given | None = None  # used instead of the batch's `given`, for tokens that had no text


class Batch(NamedTuple):
    """A group of documents from one source, stored as spans of `data`."""

    data: Array  # bytes as uint8; or ids as int64, with one spare slot after each span
    starts: Array
    ends: Array
    lines: Array  # the source's line on which each span starts, from 1
    source: str
    unfinished: bool = False  # the last span continues in the first span of the next batch
    metadata: Sequence[bytes] = ()  # a JSON object for each span, if the source has any
    skipped: int = 0  # the number of records that had no text
    is_spaced: bool = False  # `data` holds an index's words, already separated by spaces
    counts_lines: bool = False  # a span may hold several of the source's lines
    breaks: Array = np.empty(0, np.int64)  # once tokenized: the token after each line feed
    zeros: Array = np.empty(0, np.int64)  # once tokenized: the index of the 0 after each span
    passes: int = 0  # if unfinished: the line offset to add to the batches that continue it
    opens_index: str | None = None  # the index whose tokens start here, for reuse of its rows
    sources: Sequence[str] = ()  # each span's file, if they are whole files; `source` is the first
    given: Given | None = None
    records: Records | None = None
    header: bytes = b"{}"  # the outline's header if there are no `records`; {} means unknown
    outline: Iterable[tuple[bytes, bytes]] | None = None  # an input index's, instead of `records`

    def of_ids(self, ids: Array, ends: Array) -> "Batch":
        """Return the same documents as spans of ids. `ends` has each span's spare slot."""
        return self._replace(data=ids, starts=np.append(0, ends[:-1] + 1), ends=ends)

    def line_feeds(self) -> Array:
        """Return the offsets in `data` of the line feeds that lie inside spans."""
        if not self.counts_lines or not len(self.starts):
            return self.breaks[:0]
        feeds = np.flatnonzero(self.data == ord("\n"))
        spans = self.starts.searchsorted(feeds, "right") - 1
        return np.asarray(feeds[(spans >= 0) & (feeds < self.ends[spans])])

    @property
    def holds_ids(self) -> bool:
        return bool(self.data.dtype != np.uint8)
