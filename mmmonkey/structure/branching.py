"""The exercise's way to chunk: cut where the entropy of the next token is high."""

from array import array
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Array
from ..index import Contents
from ..kernel.longest import Longest
from ..statistics.trees import plain_tree


class Brancher:
    """A context that the corpus lacks falls back to its longest ending that the corpus has."""

    def __init__(self, contents: Contents, order: int, threshold: float) -> None:
        self._width, self._threshold = order - 1, threshold
        tree = plain_tree(contents)

        @lru_cache(1 << 18)
        def entropy(context: bytes) -> float:
            symbols = array("I", context)
            shares = Longest(tree, len(symbols), False).choices(symbols, False)["weight"]
            return float(-(shares * np.log2(shares)).sum())

        self._entropy = entropy

    def cut(self, text: Array) -> Array:
        """True where a chunk starts."""
        windows = sliding_window_view(np.pad(text, (self._width, 0))[:-1], self._width)
        rows = np.ascontiguousarray(windows).view(f"V{4 * self._width}")[:, 0]
        contexts, which = np.unique(rows, return_inverse=True)
        entropies = np.array(list(map(self._entropy, contexts.tolist())))
        return np.asarray(entropies[which] > self._threshold)
