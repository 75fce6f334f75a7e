"""Segmenting as the exercise does, by cutting where the entropy of the next token is high."""

from array import array
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...index import CorpusReader
from ...index.readers.context_tree import plain_tree
from ...models._longest_context import Longest
from ...models._next_tables import Tables
from ...statistics.symbol_samples import first_symbols
from ...support.arrays import Array
from ...support.threads import Lender
from ._segmenter import Segmenter

SAMPLE = 200_000  # tokens


class Brancher:
    """Cuts by branching entropy. An unseen context backs off to its longest known suffix."""

    def __init__(self, reader: CorpusReader, order: int, threshold: float | None) -> None:
        self._width = order - 1
        tree = plain_tree(reader)
        lender = Lender[Tables]()

        @lru_cache(1 << 18)
        def entropy(context: bytes) -> float:
            with lender.lent(lambda: Tables(Longest(tree, order, False))) as tables:
                _, shares, _ = tables.distribution(array("I", context), False)
            return float(-(shares * np.log2(shares)).sum())

        self._entropy = entropy
        self.threshold = self._best_threshold(reader) if threshold is None else threshold

    def cut(self, text: Array) -> Array:
        """Return a mask that is true where a chunk starts."""
        return np.asarray(self._entropies(text) > self.threshold)

    def _best_threshold(self, reader: CorpusReader) -> float:
        """Choose the threshold that minimises the description length of the corpus's start."""
        text = np.pad(first_symbols(reader, SAMPLE), 1)
        entropies, alphabet = self._entropies(text), len(np.unique(text))
        sure = (text == 0) | np.roll(text == 0, 1)
        sure[::255] = True  # so that each chunk's length fits a byte

        def bits(threshold: float) -> float:
            starts = np.flatnonzero(sure | (entropies > threshold))
            lengths = np.zeros(len(text), np.uint8)
            lengths[starts] = np.diff(starts, append=len(text))
            return Segmenter(text, lengths, alphabet).forget()

        # A small corpus is described best with no cuts at all, so only try thresholds that cut.
        inner = entropies[~sure]
        tried = np.quantile(inner, np.linspace(0.3, 0.85, 12)) if len(inner) else np.zeros(1)
        return float(min(tried[tried < inner.max(initial=0)], key=bits, default=0))

    def _entropies(self, text: Array) -> Array:
        windows = sliding_window_view(np.pad(text, (self._width, 0))[:-1], self._width)
        rows = np.ascontiguousarray(windows).view(f"V{4 * self._width}")[:, 0]
        contexts, which = np.unique(rows, return_inverse=True)
        return np.asarray(np.array(list(map(self._entropy, contexts.tolist())))[which])
