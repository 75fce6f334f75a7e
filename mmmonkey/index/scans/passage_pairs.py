"""One pass over a corpus that pairs each document's passages with those that they copy."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...errors import CollectionError, DamagedIndexError
from ...suffixes.alignment._wavefront import Wavefront
from ...support.arrays import Array, in_numbering
from ...support.threads import Lender, in_parallel, slices
from ..readers.corpus_reader import CorpusReader
from ..readers.positions import document_bounds
from ._chainer import Chainer
from ._shared_grams import SharedGrams

SHORT, LONG, STRIDE = 4, 12, 2  # words: the n-grams that are looked up, and how often
LETTERS_A_WORD = 5
TASK = 1 << 16  # tokens
ANYWHERE = 1 << 62


class PassagePairs(NamedTuple):
    """A *pair* is a row of a start and a stop in `first`, the same in `second`, and its edits.

    If the two are one corpus, the first passage is in the earlier document.
    """

    first: CorpusReader
    second: CorpusReader
    table: Array | None  # from the symbols of the second to those of the first, or else 0

    @classmethod
    def of(cls, first: CorpusReader, other: CorpusReader | None) -> "PassagePairs":
        if other is None:
            return cls(first, first, None)
        if rule := first.differs_from(other):
            raise CollectionError(
                f"{first.name} and {other.name} cannot be compared: they differ in {rule}."
            )
        own, theirs = first.codec.union([first.codec, other.codec])[1]
        return cls(first, other, in_numbering(theirs, own))

    def blocks(self, similarity: float, least: int, threads: int) -> Iterator[Array]:
        """Yield the pairs in blocks. Their edits are an upper bound."""
        paired = [np.zeros((1, 2), np.int64)]
        for pairs in self._of_the_second(similarity, least, threads):
            paired += [] if self.table is None else [pairs[:, :2]]
            yield pairs
        if self.table is None:
            return
        # That pass gave only a few of many copies in the first corpus, and this one gives the rest.
        starts, stops = _union(np.concatenate(paired))
        reach = np.column_stack([starts, stops]).ravel()
        inside = np.column_stack([0 * starts, stops - starts]).ravel().cumsum()
        for pairs in self.of(self.second, self.first)._of_the_second(similarity, least, threads):
            known = np.diff(np.interp(pairs[:, 2:4], reach, inside))[:, 0]
            yield pairs[2 * known < pairs[:, 3] - pairs[:, 2]][:, [2, 3, 0, 1, 4]]

    def _of_the_second(self, similarity: float, least: int, threads: int) -> Iterator[Array]:
        word = LETTERS_A_WORD if self.first.rules.traits.is_small else 1
        # Any exact copy of the least length then holds two of the long n-grams, or one of a token.
        stride = max(min(STRIDE * word, least // 8), 1)
        long = max(min(LONG * word, least - 2 * stride + 1), 1)
        parts, (offsets, _) = self.first.suffix_array, self.first.part_offsets()

        def chainer() -> Chainer:
            grams = SharedGrams(parts, offsets, min(SHORT * word, long), long, stride)
            return Chainer(grams, similarity, least, word)

        def pairs(task: tuple[Array, Array]) -> Array:
            with lender.lent(chainer) as own:
                return own.pairs(self._in_first(task[0]), task[1])

        lender = Lender[Chainer]()
        return in_parallel(pairs, self._texts(), threads)

    def edits_of(self, pair: list[int]) -> int:
        start, stop, own_start, own_stop, bound = pair
        if not bound:
            return 0
        a = self.first.windows.beside(np.array([start]), stop - start, 1)
        b = self.second.windows.beside(np.array([own_start]), own_stop - own_start, 1)
        return min(Wavefront().compare(a.ravel(), self._in_first(b.ravel()))[0], bound)

    def _in_first(self, symbols: Array) -> Array:
        return symbols if self.table is None else self.table[symbols]

    def _texts(self) -> Iterator[tuple[Array, Array]]:
        """Yield the symbols of whole documents, with the table that `Chainer.pairs` takes."""
        reader, held, done = self.second, list[Array](), 0
        for block in reader.symbol_blocks():
            for some in slices(len(block), TASK):
                held.append(block[some])
                if held[-1].all():
                    continue
                text = np.concatenate(held)
                stops = np.flatnonzero(text == 0)
                starts = np.append(0, stops[:-1] + 1)
                positions, ends = document_bounds(reader, np.arange(len(stops)) + done)
                if done + len(stops) > reader.documents or any(
                    ends - positions - 1 != stops - starts
                ):
                    raise DamagedIndexError(reader.name, "its documents do not fit its tokens")
                before = positions if self.table is None else np.full_like(stops, ANYWHERE)
                yield text, np.column_stack([starts, stops, positions, before])
                held, done = [text[stops[-1] + 1 :]], done + len(stops)


def tokens_of(pairs: Array) -> Array:
    """Return the length of each pair's longer passage."""
    return np.asarray(np.maximum(pairs[:, 1] - pairs[:, 0], pairs[:, 3] - pairs[:, 2]))


def _union(ranges: Array) -> tuple[Array, Array]:
    """Return the starts and the stops of what some ranges cover."""
    starts, stops = np.sort(ranges, axis=0).T
    is_gap = starts[1:] > stops[:-1]
    return starts[np.append(True, is_gap)], stops[np.append(is_gap, True)]
