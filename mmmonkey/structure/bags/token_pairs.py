"""A corpus's bigram counts, and how well a set of bags predicts held-out bigrams."""

from typing import NamedTuple, Self

import numpy as np

from ...index import CorpusReader
from ...index.scans.ngram_counts import ngram_blocks
from ...statistics.symbol_samples import FOLDS
from ...support.arrays import Array
from ._exchange import hold_out

DISCOUNT = 0.75


class Pairs(NamedTuple):
    """Bigram counts, with symbol 0 before and after each document."""

    firsts: Array
    seconds: Array
    counts: Array
    symbols: int  # one more than the largest symbol

    @classmethod
    def of(cls, reader: CorpusReader) -> Self:
        totals = reader.symbol_counts()
        blocks = [(np.empty(0, np.int64), np.empty((0, 2), np.uint32)), *ngram_blocks(reader, 2)]
        counts, grams = map(np.concatenate, zip(*blocks, strict=True))
        del blocks
        ends, starts = (totals - _sums(side, counts, len(totals)) for side in grams.T)
        each, edge = np.arange(len(totals), dtype=np.uint32), np.zeros(len(totals), np.uint32)
        counts = np.concatenate([counts, ends, starts])
        firsts, seconds = np.r_[grams[:, 0], each, edge], np.r_[grams[:, 1], edge, each]
        return cls(firsts[counts > 0], seconds[counts > 0], counts[counts > 0], len(totals))

    def totals(self) -> Array:
        return _sums(self.seconds, self.counts, self.symbols)

    def split(self, seed: int) -> tuple[Self, Self]:
        """Hold out a random tenth of the occurrences, and return (rest, held)."""
        held = hold_out(self.counts, FOLDS, seed)
        rest = self._replace(counts=self.counts - held)
        # No choice of bags helps with a word that has never been seen.
        kept = (held > 0) & (rest.totals()[self.seconds] > 0)
        return rest, type(self)(self.firsts[kept], self.seconds[kept], held[kept], self.symbols)


def surprisals(learnt: Pairs, held: Pairs, bags: Array) -> Array:
    """Return the surprisal of each held-out bigram's second word, under a bag bigram model."""
    width, totals = int(bags.max()) + 1, learnt.totals()
    keys = bags[learnt.firsts].astype(np.int64) * width + bags[learnt.seconds]
    keys, which = np.unique(keys, return_inverse=True)
    counts, sizes = _sums(which, learnt.counts, len(keys)), _sums(bags, totals, width)
    leading, kinds = _sums(keys // width, counts, width), _sums(keys // width, counts > 0, width)
    first, second = bags[held.firsts].astype(np.int64), bags[held.seconds]
    seen = counts[keys.searchsorted(first * width + second)]
    spare = (DISCOUNT * kinds[first] + 1) * sizes[second] / max(sizes.sum(), 1)
    chances = (np.maximum(seen - DISCOUNT, 0) + spare) / (leading[first] + 1)
    return np.asarray(-np.log2(chances * totals[held.seconds] / sizes[second]))


def _sums(groups: Array, counts: Array, size: int) -> Array:
    return np.bincount(groups, counts, size).astype(np.int64)
