"""Where a query occurs in the whole corpus, in any order."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import blake2b
from itertools import accumulate, islice
from typing import Protocol

import numpy as np

from ...support.arrays import Array
from ...support.threads import slices
from ...text.units import TextOrIds
from ..readers._token_windows import Ordering
from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import FileReader
from ..readers.positions import documents_at, hits_at
from ..readers.query_forms import forms_of
from ..readers.results import Hit
from ._sorted_rows import sorted_rows
from .occurrences import HitBlock, Occurrences, Rows

SORTS = ("position", "left", "right", "random")
PAGE = 1 << 12
DRAWN_AT_ONCE = 1 << 17

FilePosition = tuple[Occurrences, int]  # one of their positions


class FileHits(Protocol):
    member: FileReader

    @property
    def total(self) -> int: ...

    def spots(self, most: int | None = None) -> Iterator[HitBlock]:
        """In order, in blocks. It may stop after `most`."""


class HitStream:
    """Hits that can be gone through in the corpus's order. Any other order takes a pass."""

    def __init__(self, reader: CorpusReader, in_each_file: Sequence[FileHits]) -> None:
        self.reader, self._in_each_file = reader, in_each_file

    @cached_property
    def total(self) -> int:
        return sum(some.total for some in self._in_each_file)

    def spots(self, page: range | None = None) -> Iterator[HitBlock]:
        """All, or those with some numbers; by their starts, and then by their ends."""
        for some in self._in_each_file:
            if page is None:
                blocks = some.spots()
            else:
                here = range(some.total)[page.start : page.stop]
                blocks = on_page(some.spots(here.stop), here) if here else iter(())
                page = _past(page, some.total)
            for positions, lengths in blocks:
                yield HitBlock(positions + some.member.first_position, lengths)

    def hits(self, page: range, width: int, sort: str = "position", seed: int = 0) -> Iterator[Hit]:
        """Those with these numbers, when all are put in one of the `SORTS`."""
        if not page:
            return
        if sort == "position":
            blocks = self.spots(page)
        elif sort == "random":
            blocks = self._at_random(page, seed.to_bytes(8))
        else:
            blocks = self._by_context(page, 1 if sort == "right" else -1)
        for block in blocks:
            for some in slices(len(block.positions), PAGE):
                yield from hits_at(self.reader, *block.some(some), width)

    def _by_context(self, page: range, step: int) -> Iterator[HitBlock]:
        ordering = Ordering(self.reader.windows, step, page.stop)
        for block in self.spots():
            ordering.add(*block)
        yield HitBlock(*ordering.finish(page.start))

    def _at_random(self, page: range, key: bytes) -> Iterator[HitBlock]:
        for some in slices(len(page), DRAWN_AT_ONCE):
            drawn = np.array([_shuffled(number, self.total, key) for number in page[some]])
            order = drawn.argsort()
            table, wanted, passed = np.zeros((2, len(drawn)), np.int64), drawn[order], 0
            for block in self.spots():
                here = slice(*wanted.searchsorted([passed, passed + len(block.positions)]))
                table[:, order[here]] = block.some(wanted[here] - passed)
                passed += len(block.positions)
            yield HitBlock(*table)


def on_page(blocks: Iterable[HitBlock], page: range) -> Iterator[HitBlock]:
    passed = 0
    for block in blocks:
        yield block.some(slice(max(page.start - passed, 0), page.stop - passed))
        if (passed := passed + len(block.positions)) >= page.stop:
            return


def _past(page: range, count: int) -> range:
    """What is left of it after so many hits, counted from there."""
    return range(max(page.start - count, 0), max(page.stop - count, 0))


class PhraseHits(HitStream):
    """The occurrences of one query, or of any of several. Their rows give two more orders."""

    def __init__(self, reader: CorpusReader, in_each_file: list[Occurrences]) -> None:
        super().__init__(reader, in_each_file)
        self._each = in_each_file

    @classmethod
    def of(cls, reader: CorpusReader, queries: list[TextOrIds]) -> "PhraseHits":
        for query in queries:
            reader.read_ahead_in_each_file(query)
        each = [
            Occurrences(member, [form for query in queries for form in forms_of(member, query)])
            for member in reader.members
        ]
        return cls(reader, each)

    def positions(self, beside: Iterable["PhraseHits"] = ()) -> Iterator[Array]:
        """In order, in blocks. It may leave out those of documents that lack one of the others."""
        for some, *others in zip(self._each, *(other._each for other in beside), strict=True):
            if all(other.total for other in others):
                yield from (block + some.member.first_position for block in some.in_order())

    def documents(self) -> Iterator[Array]:
        """Those with a hit, in ascending blocks. One may end a block and begin the next."""
        for block in self.positions():
            documents, _ = documents_at(self.reader, block)
            yield documents[np.diff(documents, prepend=-1) > 0]

    def whole_documents(self) -> Iterator[Array]:
        """Those that are a hit and nothing else, in ascending blocks."""
        for positions, lengths in self.spots():
            documents, starts = documents_at(self.reader, positions)
            opens = positions == starts
            following = self.reader.windows.beside((positions + lengths)[opens], 1, 1)[0]
            yield documents[opens][following == 0]

    def _by_context(self, page: range, step: int) -> Iterator[HitBlock]:
        if step < 0:
            return super()._by_context(page, step)
        return _in_blocks(_by_right(self.reader, self._each, page))

    def _at_random(self, page: range, key: bytes) -> Iterator[HitBlock]:
        return _in_blocks(_drawn(self._each, page, key))


def _in_blocks(places: Iterator[FilePosition]) -> Iterator[HitBlock]:
    while together := list(islice(places, PAGE)):
        holders, at = zip(*together, strict=True)
        positions, lengths = np.array(at), np.empty(len(at), np.int64)
        for some in set(holders):
            here = np.array([holder is some for holder in holders])
            lengths[here] = some.lengths_at(positions[here])
            positions[here] += some.member.first_position
        yield HitBlock(positions, lengths)


def _by_right(
    reader: CorpusReader, found: list[Occurrences], page: range
) -> Iterator[FilePosition]:
    parts, depth = reader.suffix_array, reader.longest_document + 1
    owners = [(some, part) for some in found for part in range(len(some.member.lookup.parts))]
    for rows in _rows_of_forms(reader, found):
        starts, stops = map(list, zip(*rows, strict=True))
        total = sum(stops) - sum(starts)
        here = range(total)[page.start : page.stop]
        for some in slices(len(here), PAGE):
            for part, row in sorted_rows(
                parts, depth, starts, stops, here[some].start, len(here[some])
            ):
                owner, own_part = owners[part]
                yield owner, owner.member.position_of(own_part, row)
        page = _past(page, total)


def _rows_of_forms(reader: CorpusReader, found: list[Occurrences]) -> list[list[Rows]]:
    """Each form's rows in all parts of the corpus, with the forms in sorted order."""
    table: dict[tuple[int, ...], list[Rows]] = {}
    first = 0
    for some, numbers in zip(found, reader.tables, strict=True):
        for form, rows in zip(some.forms, some.rows, strict=True):
            symbols = tuple(form if numbers is None else numbers[form].tolist())
            everywhere = table.setdefault(symbols, [(0, 0)] * len(reader.part_sizes))
            everywhere[first : first + len(rows)] = rows
        first += len(some.member.lookup.parts)
    return [table[symbols] for symbols in sorted(table)]


def _drawn(found: list[Occurrences], page: range, key: bytes) -> Iterator[FilePosition]:
    parts = [(some, *part) for some in found for rows in some.rows for part in enumerate(rows)]
    before = list(accumulate((stop - start for _, _, (start, stop) in parts), initial=0))
    for number in page:
        drawn = _shuffled(number, before[-1], key)
        which = bisect_right(before, drawn) - 1
        some, part, (start, _) = parts[which]
        yield some, some.member.position_of(part, start + drawn - before[which])


def _shuffled(number: int, total: int, key: bytes) -> int:
    """A place in a keyed permutation of `range(total)`: a Feistel network, walked until it fits."""
    half = total.bit_length() // 2 + 1
    while True:
        left, right = divmod(number, 1 << half)
        for turn in range(8):
            noise = blake2b(b"%d %d" % (turn, right), key=key, digest_size=8).digest()
            left, right = right, left ^ int.from_bytes(noise) % (1 << half)
        if (number := left << half | right) < total:
            return number
