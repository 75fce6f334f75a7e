"""What the items of a test set have in common, such as an instruction or a template."""

from functools import cached_property

import numpy as np

from ..support.arrays import Array

CONTEXTS = 1, 3, 7  # words; the longest, with one more token, is a shared run
PHRASE = 3  # words
FACTOR = 0x9E3779B97F4A7C15


class RunHashes:
    """Hashes the runs of tokens in some texts that lie end to end."""

    def __init__(self, numbers: Array, lengths: Array) -> None:
        self.places = np.arange(len(numbers))
        self.starts = np.repeat(lengths.cumsum() - lengths, lengths)  # of each token's text
        keys = (numbers.astype(np.uint64) * FACTOR >> 17) * _powers(FACTOR, len(numbers))
        self._sums = np.pad(keys.cumsum(), (1, 0))
        self._scales = _powers(pow(FACTOR, -1, 2**64), len(numbers)) * FACTOR * FACTOR

    def firsts(self, length: int) -> Array:
        """Return where the run that ends at each token begins. Its text's start cuts it short."""
        return np.asarray(np.maximum(self.places + 1 - length, self.starts))

    def of_length(self, length: int) -> Array:
        return np.asarray((self._sums[1:] - self._sums[self.firsts(length)]) * self._scales)

    def of_stretches(self, starts: Array, stops: Array) -> Array:
        return np.asarray((self._sums[stops] - self._sums[starts]) * self._scales[stops - 1])


class SharedText:
    """Says of each token how well the *other* items account for it.

    `is_shared` marks the tokens of a run that another item has. `surprise` is the share of the
    other items that go on differently, among those that have the longest context that any has. It
    is 0 in a template, and near 1 in its slots and in ordinary text.
    """

    def __init__(self, numbers: Array, bounds: Array, items: Array, tokens_a_word: int) -> None:
        self.runs = runs = RunHashes(numbers, np.diff(bounds))
        self._items, self._phrase = items, PHRASE * tokens_a_word
        self._bits = len(numbers).bit_length()  # of a key, below its hash
        self._in_item_order = items.argsort(kind="stable")
        self._ranks = self._in_item_order.argsort(kind="stable")
        self.surprise = np.ones(len(numbers), np.float32)
        for length in (words * tokens_a_word for words in CONTEXTS):
            before, after = np.roll(self._others(length), 1), self._others(length + 1)
            before[runs.starts == runs.places] = items.max(initial=0)
            is_seen = before > 0
            self.surprise[is_seen] = (1 - after[is_seen] / before[is_seen]).clip(0)
        reach = np.where(after > 0, runs.firsts(length + 1), len(numbers))
        self.is_shared = np.minimum.accumulate(reach[::-1])[::-1] <= runs.places

    def new_phrases(self, numbers: Array, lengths: Array, items: Array) -> tuple[Array, Array]:
        """Count each passage's phrases that its item lacks, and those of them that another has."""
        runs, known = RunHashes(numbers, lengths), self._phrases
        keys = self._keys(runs.of_length(self._phrase), items.repeat(lengths))
        places = known.searchsorted(keys)
        above, below = known.take(places, mode="clip"), known.take(places - 1, mode="clip")
        is_new = (above != keys) & (runs.places - runs.starts >= self._phrase - 1)
        is_known = is_new & (np.minimum(above ^ keys, below ^ keys) >> self._bits == 0)
        firsts = lengths.cumsum() - lengths
        return np.add.reduceat(is_new, firsts), np.add.reduceat(is_known, firsts)

    @cached_property
    def _phrases(self) -> Array:
        return np.sort(self._keys(self.runs.of_length(self._phrase), self._items))

    def _others(self, length: int) -> Array:
        """Count the other items that have the run that ends at each token."""
        keys = np.sort(self._keys(self.runs.of_length(length), self._ranks))
        order = self._in_item_order[keys & (1 << self._bits) - 1]
        is_new = np.diff(keys >> self._bits, prepend=~keys[:1]) > 0
        runs, items = is_new.cumsum() - 1, self._items[order]
        counts = np.empty(len(keys), np.int32)
        counts[order] = np.bincount(runs[is_new | (items != np.roll(items, 1))])[runs] - 1
        return counts

    def _keys(self, hashes: Array, low: Array) -> Array:
        return np.asarray(hashes >> self._bits << self._bits | low.view(np.uint64))


def _powers(factor: int, count: int) -> Array:
    return np.full(count, factor, np.uint64).cumprod()
