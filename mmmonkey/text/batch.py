"""What every reader gives, and every unit takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..support.arrays import Array

Each = TypeVar("Each")

BATCH_SIZE = 1 << 18  # bytes or ids
RECORD_COST = 16  # added to each one's size, so that a batch is not a great many tiny objects
BETWEEN_FIELDS = "\n\n"
BLANK_LINE = BETWEEN_FIELDS.encode()  # which also stands between the tidied texts of a batch


def in_groups(
    items: Iterable[Each], weigh: Callable[[Each], int], size: int
) -> Iterator[list[Each]]:
    """Each group ends with the item that brings its weight up to `size`."""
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
    """A test item of several pieces of text, each of which is matched by itself."""

    fields: tuple[str, ...]

    def __new__(cls, pieces: Iterable[str]) -> "Item":
        fields = tuple(filter(None, pieces))
        item = super().__new__(cls, BETWEEN_FIELDS.join(fields))
        item.fields = fields
        return item

    def __reduce__(self) -> tuple[type["Item"], tuple[tuple[str, ...]]]:
        return Item, (self.fields,)


class Given(NamedTuple):
    """Texts in UTF-8, as spans of one array. Those of a batch are as they were before tidying."""

    data: Array
    starts: Array
    ends: Array
    lacking: Sequence[int] = ()  # the spans that have no such text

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
    """What the spans of a batch were cut from. A text file, or a piece of one, is one record."""

    header: bytes  # of their file
    starts: Array  # of each one's text, in the batch's `given`
    ends: Array
    owners: Array  # each span's record
    lines: Array
    shapes: Sequence[bytes]
    metadata: Sequence[bytes]
    sources: Sequence[str] = ()  # if they are whole files
    is_continued: bool = False  # the first began in an earlier batch
    raw: Sequence[Any] = ()  # each as its format's library holds it, so that it can be copied
    text: Given | None = None  # in place of `given`, for tokens that had no text


class Batch(NamedTuple):
    """Some of one source's documents, as spans of `data`."""

    data: Array  # bytes as uint8; or ids as int64, with one spare place after each span
    starts: Array
    ends: Array
    lines: Array  # where in the source each span starts, from 1
    source: str
    unfinished: bool = False  # the last span goes on in the first span of the next batch
    metadata: Sequence[bytes] = ()  # a JSON object for each span, if the source has any
    skipped: int = 0  # records that had no text
    is_spaced: bool = False  # it holds an index's words, with a space between each two
    counts_lines: bool = False  # a span may hold several of the source's lines
    breaks: Array = np.empty(0, np.int64)  # once it is cut: for each line feed, the next number
    zeros: Array = np.empty(0, np.int64)  # and for each span, where the 0 after its numbers is
    passes: int = 0  # if it is unfinished, lines to add to those of the batches that go on from it
    opens_index: str | None = None  # the index whose first tokens these are, which has their rows
    sources: Sequence[str] = ()  # each span's, if they are whole files; `source` is the first
    given: Given | None = None
    records: Records | None = None
    header: bytes = b"{}"  # for documents that no record holds; by default, nothing is known
    outline: Iterable[tuple[bytes, bytes]] | None = None  # an index's own, in place of `records`

    def of_ids(self, ids: Array, ends: Array) -> "Batch":
        """The same documents as spans of ids, each of which ends at its spare place."""
        return self._replace(data=ids, starts=np.append(0, ends[:-1] + 1), ends=ends)

    def line_feeds(self) -> Array:
        """Those in `data` that start a new line inside a span."""
        if not self.counts_lines or not len(self.starts):
            return self.breaks[:0]
        feeds = np.flatnonzero(self.data == ord("\n"))
        spans = self.starts.searchsorted(feeds, "right") - 1
        return np.asarray(feeds[(spans >= 0) & (feeds < self.ends[spans])])

    @property
    def holds_ids(self) -> bool:
        return bool(self.data.dtype != np.uint8)
