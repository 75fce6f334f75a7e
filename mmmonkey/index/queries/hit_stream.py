"""A query's hits in the whole corpus, in any order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...support.arrays import Array
from ...support.threads import slices
from ..readers._token_windows import Ordering
from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import FileReader
from ..readers.positions import documents_at, hits_at
from ..readers.results import Hit
from .occurrences import HitBlock

SORTS = ("position", "left", "right", "random")
PAGE = 1 << 12
DRAWN_AT_ONCE = 1 << 17
CELLS = 1 << 20  # tokens at once


class Scoring(NamedTuple):
    """The scoring function and the hit type of a kind of query whose hits have scores."""

    hit_type: Any  # a named tuple with the fields of `Hit`, and then the score
    scores: Callable[[HitBlock], Array]


class FileHits(Protocol):
    """A query's hits in one file, with positions relative to that file."""

    member: FileReader

    @property
    def total(self) -> int: ...

    def spots(self, most: int | None = None) -> Iterator[HitBlock]:
        """Yield blocks of hits in position order. It may stop after `most` hits."""


class HitStream:
    """A query's hits, which stream in corpus order. Any other order takes a pass over them."""

    def __init__(
        self, reader: CorpusReader, in_each_file: Sequence[FileHits], scoring: Scoring | None = None
    ) -> None:
        self.reader, self._in_each_file, self.scoring = reader, in_each_file, scoring

    @property
    def hit_type(self) -> Any:
        return self.scoring.hit_type if self.scoring else Hit

    @cached_property
    def total(self) -> int:
        return sum(some.total for some in self._in_each_file)

    def spots(self, page: range | None = None) -> Iterator[HitBlock]:
        """Yield blocks of all the hits, or of a `page` of them, ordered by start and then end."""
        for some in self._in_each_file:
            if page is None:
                blocks = some.spots()
            else:
                here = range(some.total)[page.start : page.stop]
                blocks = on_page(some.spots(here.stop), here) if here else iter(())
                page = past(page, some.total)
            for positions, lengths in blocks:
                yield HitBlock(positions + some.member.first_position, lengths)

    def hits(self, page: range, width: int, sort: str = "position", seed: int = 0) -> Iterator[Hit]:
        """Yield one `page` of the hits, with their context, in the order of one of the `SORTS`."""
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
                yield from self._in_context(block.some(some), width)

    def positions(self, beside: Iterable["HitStream"] = ()) -> Iterator[Array]:
        """Yield the hits' starts in order. It may skip files where a stream `beside` has none."""
        return (block.positions for block in self.spots() if len(block.positions))

    def documents(self) -> Iterator[Array]:
        """Yield ascending blocks of the documents with a hit. One may appear in two blocks."""
        for block in self.positions():
            documents, _ = documents_at(self.reader, block)
            yield documents[np.diff(documents, prepend=-1) > 0]

    def neighbour_counts(self, window: int, sides: Iterable[int] = (-1, 1)) -> Array:
        """Count each symbol within `window` tokens of a hit, on the left (-1) or the right (1)."""
        counts = np.zeros(self.reader.codec.symbols + 1, np.int64)
        for block in self.spots():
            for some in slices(len(block.positions), CELLS // window):
                starts, lengths = block.some(some)
                for side in sides:
                    edges = starts if side < 0 else starts + lengths
                    np.add.at(counts, self.reader.windows.beside(edges, window, side).ravel(), 1)
        return counts

    def _in_context(self, block: HitBlock, width: int) -> list[Hit]:
        hits = hits_at(self.reader, *block, width)
        if self.scoring is None:
            return hits
        scores = self.scoring.scores(block).tolist()
        return [self.hit_type(*hit, score) for hit, score in zip(hits, scores, strict=True)]

    def _by_context(self, page: range, step: int) -> Iterator[HitBlock]:
        ordering = Ordering(self.reader.windows, step, page.stop)
        for block in self.spots():
            ordering.add(*block)
        yield HitBlock(*ordering.finish(page.start))

    def _at_random(self, page: range, key: bytes) -> Iterator[HitBlock]:
        for some in slices(len(page), DRAWN_AT_ONCE):
            drawn = np.array([shuffled(number, self.total, key) for number in page[some]])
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


def past(page: range, count: int) -> range:
    """Return what is left of a page after `count` hits, renumbered from there."""
    return range(max(page.start - count, 0), max(page.stop - count, 0))


def shuffled(number: int, total: int, key: bytes) -> int:
    """Map a number by a keyed permutation of `range(total)`: a cycle-walking Feistel network."""
    half = total.bit_length() // 2 + 1
    while True:
        left, right = divmod(number, 1 << half)
        for turn in range(8):
            noise = blake2b(b"%d %d" % (turn, right), key=key, digest_size=8).digest()
            left, right = right, left ^ int.from_bytes(noise) % (1 << half)
        if (number := left << half | right) < total:
            return number
