"""The remains of a corpus in order, as batches of documents with their labels and their text."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from ..sources.records import as_metadata
from ..support.arrays import Array
from ..support.failures import parsing
from ..support.threads import in_parallel
from ..text.batch import Batch, Given
from ._remains import kept_runs
from .member import METADATA, ORIGINAL_TEXT, Member
from .remains import Remains

Result = TypeVar("Result")

MOST_POSITIONS, MOST_DOCUMENTS = 1 << 17, 1 << 11  # of a window
DOCUMENT, FIRST, LAST, CUT, START, STOP = range(6)  # the columns of `kept_runs`


class Window:
    """Some whole documents of one file, or a piece of a long one, less what has gone."""

    def __init__(
        self, kept: Array, member: Member, table: Array | None, documents: range, span: range
    ) -> None:
        self._member, self._table, offset = member, table, member.first_position
        bounds = self._starts[documents.start : documents.stop + 1] + offset
        self._runs = kept_runs(
            kept, bounds[:-1], bounds[1:], span.start + offset, span.stop + offset
        )
        self._runs[:, FIRST:] -= offset
        self._opening = np.flatnonzero(np.diff(self._runs[:, DOCUMENT], prepend=-1))
        self._documents = self._runs[self._opening, DOCUMENT] + documents.start

    def __len__(self) -> int:
        """Its documents."""
        return len(self._documents)

    @property
    def _starts(self) -> Array:
        return self._member.scan.document_starts.unchecked.view(np.int64)  # `Remains` has checked

    @property
    def is_continued(self) -> bool:
        """Its first document began in an earlier one."""
        return bool(self._runs[0, CUT] > self._runs[0, FIRST])

    @property
    def is_unfinished(self) -> bool:
        return bool(self._runs[-1, STOP] <= self._runs[-1, LAST])

    def cuts(self) -> tuple[Array, Array]:
        """Where those that end here start and stop, in the whole corpus."""
        runs = self._runs[self._runs[:, CUT] < self._runs[:, START]] + self._member.first_position
        return runs[:, CUT], runs[:, START]

    def metadata(self) -> list[bytes]:
        """Each document's, as a JSON object or as nothing."""
        labels = self._member.raw_labels("metadata", self._documents)
        if self._member.file.directory.version > 1 and self._member.rules.edition > 1:
            return labels
        with parsing(self._member.file.path, "its metadata"):
            return list(map(_without_nan, labels))

    def text(self) -> Given:
        """Where a document lacks its own, it has what its tokens spell."""
        member, traits = self._member, self._member.rules.traits
        with parsing(member.file.path, ORIGINAL_TEXT):
            are_words = traits.is_scanned and not traits.is_small
            data, ends, lacks = member.speller_to_scan().kept(self._runs, are_words)
        bounds = np.append(0, ends)[np.append(self._opening, len(ends))]
        lacking = np.flatnonzero(lacks[self._opening]).tolist()
        return Given(np.frombuffer(data, np.uint8), bounds[:-1], bounds[1:], lacking)

    def symbols(self) -> tuple[Array, Array]:
        """In the corpus's numbering, with a 0 after each document's; and where those 0s are."""
        member, runs = self._member, self._runs
        symbols, lengths = member.scan.tokens[self._extent], runs[:, STOP] - runs[:, START]
        if lengths.sum() < len(symbols):
            symbols = symbols[self._mask()]
        if self.is_unfinished:
            symbols = np.pad(symbols, (0, 1))
        zeros = np.append(lengths.cumsum()[self._opening[1:] - 1], len(symbols)) - 1
        if (
            symbols.max() > member.settings.symbols
            or symbols[zeros].any()
            or np.count_nonzero(symbols) != len(symbols) - len(zeros)
        ):
            raise member.damage()
        return symbols if self._table is None else self._table[symbols], zeros

    def batch(self) -> Batch:
        """Its `data` are its symbols."""
        member, (symbols, zeros) = self._member, self.symbols()
        sources = member.raw_labels("sources", self._documents)
        names = {source: os.fsdecode(source) for source in set(sources)}
        return Batch(
            symbols,
            np.append(0, zeros[:-1] + 1),
            zeros,
            member.scan.arrays["document_lines"].take(self._documents).astype(np.uint64),
            names[sources[0]],
            self.is_unfinished,
            self.metadata(),
            breaks=self._line_breaks(),
            zeros=zeros,
            sources=list(map(names.__getitem__, sources)) if len(names) > 1 else (),
            given=self.text() if member.originals else None,
        )

    @property
    def _extent(self) -> slice:
        return slice(int(self._runs[0, START]), int(self._runs[-1, STOP]))

    def _mask(self) -> Array:
        """Which of the positions from the first run to the last are kept."""
        sizes = np.diff(self._runs[:, START:].ravel())
        return np.repeat(np.arange(len(sizes)) % 2 == 0, sizes)

    def _line_breaks(self) -> Array:
        breaks, runs, extent = self._member.scan.arrays.get("line_breaks"), self._runs, self._extent
        if breaks is None:
            return np.empty(0, np.int64)
        low, high = breaks.searchsorted(np.array([extent.start, extent.stop], breaks.dtype))
        places = breaks[low:high].astype(np.int64)
        holders = runs[:, START].searchsorted(places, "right") - 1
        if holders.min(initial=0) < 0:
            raise self._member.damage("its line breaks are out of order")
        shifts = runs[:, STOP] - (runs[:, STOP] - runs[:, START]).cumsum()
        return np.asarray((places - shifts[holders])[places < runs[holders, STOP]])


class _Task(NamedTuple):
    member: Member
    table: Array | None
    documents: range
    span: range


def through(
    remains: Remains, work: Callable[[Window], Result], threads: int, advance: Callable[[int], None]
) -> Iterator[Result]:
    """What `work` makes of each window that has anything left. `advance` hears of positions."""

    def on_window(task: _Task) -> tuple[int, list[Result]]:
        window = Window(remains.kept, *task)
        return len(task.span), [work(window)] if window else []

    contents = remains.contents
    tasks = (
        _Task(member, table, *each)
        for member, table in zip(contents.members, contents.tables, strict=True)
        for each in _windows(member.scan.document_starts.unchecked.view(np.int64))
    )
    for positions, results in in_parallel(on_window, tasks, threads):
        yield from results
        advance(positions)


def _windows(starts: Array) -> Iterator[tuple[range, range]]:
    """Their documents and their positions."""
    first = 0
    while first < len(starts) - 1:
        start = int(starts[first])
        fitting = int(starts.searchsorted(start + MOST_POSITIONS, "right")) - 1 - first
        documents = range(first, first + min(max(fitting, 1), MOST_DOCUMENTS))
        first, stop = documents.stop, int(starts[documents.stop])
        for piece in range(start, stop, MOST_POSITIONS):
            yield documents, range(piece, min(piece + MOST_POSITIONS, stop))


def _without_nan(label: bytes) -> bytes:
    """Version 1 may hold it, and JSON has no such thing."""
    if b"NaN" in label or b"Infinity" in label:
        return as_metadata(METADATA.decode(label.decode()))
    return label
