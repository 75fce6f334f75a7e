"""The n-grams of two texts, side by side."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..errors import CollectionError, InputError
from ..index.scans.ngram_counts import ngram_blocks, window_counts
from ..index.scans.ngram_sizes import ngram_totals
from ..support.arrays import Array, in_numbering
from .measured_text import MeasuredText


class Scored(NamedTuple):
    label: str
    counts: list[int]  # in the first text, and in the second
    score: float


class Pair:
    def __init__(self, first: MeasuredText, second: MeasuredText, order: int) -> None:
        self._both, self._order = [text.index.reader for text in (first, second)], order
        if rule := self._both[0].differs_from(self._both[1]):
            raise CollectionError(
                f"{first.name} and {second.name} cannot be compared: they differ in " + rule + "."
            )
        self.totals = np.array([total_of(first, order), total_of(second, order)])
        self._codec, self._tables = self._both[0].codec.union([each.codec for each in self._both])

    def best(self, score: Callable[[Array], Array], lists: int, top: int) -> list[list[Scored]]:
        """Return `lists` rankings, each of the `top` n-grams with the highest positive scores.

        `score` receives every n-gram's counts once, in blocks, and returns a row for each ranking.
        """
        none = np.empty(0), np.empty((0, 2), np.int64), np.empty((0, self._order), np.uint32)
        kept: list[tuple[Array, ...]] = [none] * lists
        for counts, grams in self._joined():
            for number, scores in enumerate(score(counts)):
                each = zip(kept[number], (scores, counts, grams), strict=True)
                columns = [np.concatenate([old, new[scores > 0]]) for old, new in each]
                best = np.argsort(-columns[0], kind="stable")[:top]
                kept[number] = tuple(column[best] for column in columns)
        return [
            list(map(Scored, map(self._codec.label, grams), counts.tolist(), scores.tolist()))
            for scores, counts, grams in kept
        ]

    def _joined(self) -> Iterator[tuple[Array, Array]]:
        """Yield each n-gram of either text once, as its two counts and its shared symbols."""
        for own, other in (0, 1), (1, 0):
            for counts, grams in ngram_blocks(self._both[own], self._order):
                common = self._tables[own][grams]
                theirs = in_numbering(common, self._tables[other])
                others = window_counts(self._both[other], theirs, self._order)[:, 0]
                if own == 1:  # those that the first text has were already yielded
                    yield np.c_[others, counts][others == 0], common[others == 0]
                else:
                    yield np.c_[counts, others], common


def total_of(text: MeasuredText, order: int) -> int:
    if total := int(ngram_totals(text.index.reader, order, order)[0]):
        return total
    raise InputError(f"{text.name} has no document of {order:,} tokens or more.")
