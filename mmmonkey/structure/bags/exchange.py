"""Finding bags by exchange clustering, and choosing their number on held-out data."""

from collections.abc import Iterable
from math import sqrt

import numpy as np

from ...support.arrays import Array
from ...support.threads import in_parallel, slices
from ._exchange import Exchange
from .token_pairs import Pairs, surprisals

MOST_BAGS, MOST_CHOSEN = 4096, 1024
HEAT, HOT_SWEEPS, FREQUENT = 0.25, 50, 1500
COLD_SWEEPS, SETTLED = 10, 1e-4  # nats per bigram
# Only small problems are split, because merging again is O(bags^4).
SPLITS, MOST_SPLIT, MOST_CELLS = 3, 64, 1_000_000
STEP = 4096  # words; Ctrl-C is checked between steps


class Clusterer:
    def __init__(self, pairs: Pairs) -> None:
        # Use square roots, or the few commonest words would each take a bag to themselves.
        self._pairs = pairs._replace(counts=np.sqrt(pairs.counts).round().astype(np.int64))
        self._sides = (
            self._side(pairs.firsts, pairs.seconds),
            self._side(pairs.seconds, pairs.firsts),
        )
        self._settled = SETTLED * self._pairs.counts.sum()
        totals = pairs.totals()[1:]
        self.words = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)] + 1

    def cluster(self, count: int, seed: int) -> Array:
        """Cluster the words, and return each symbol's bag, from 1 to `count`."""
        bags = np.full(self._pairs.symbols, count, np.uint32)
        bags[0], bags[self.words[:count]] = 0, np.arange(1, min(count, len(self.words)) + 1)
        self._exchange(bags, count, seed, min(HOT_SWEEPS, 100 * HOT_SWEEPS // count))
        if 1 < count <= min(MOST_SPLIT, MOST_CELLS // len(self.words)):
            return self._split_and_merge(bags, count, seed)
        return bags

    def _split_and_merge(self, bags: Array, count: int, seed: int) -> Array:
        """Split all bags and merge them again, to escape a local optimum.

        No single move helps when two classes share a bag while another class is spread over two.
        """
        coins = np.random.PCG64(seed)
        for _ in range(SPLITS):
            moves = (coins.random_raw(len(bags)) % 2 == 1) & (bags > 0)
            halves = np.where(moves, bags + count, bags)
            self._exchange(halves, 2 * count, seed)
            merged = _merges(self._table(halves, 2 * count), count)[halves]
            self._exchange(merged, count, seed)
            gain = _fit(self._table(merged, count)) - _fit(self._table(bags, count))
            if gain <= self._settled:
                break
            bags = merged
        return bags

    def _exchange(self, bags: Array, count: int, seed: int, hot_sweeps: int = 0) -> None:
        exchange = Exchange(*self._sides, self._table(bags, count), bags, seed)

        def sweep(some: Array, heat: float) -> float:
            return sum(exchange.sweep(some[step], heat) for step in slices(len(some), STEP))

        def settle() -> None:
            for _ in range(COLD_SWEEPS):
                if sweep(self.words, 0) <= self._settled:
                    break

        settle()
        # Anneal, because the frequent words otherwise hold each other in place.
        for number, heat in enumerate(np.linspace(HEAT, 0, hot_sweeps), 1):
            sweep(self.words[:FREQUENT] if number % 10 else self.words, heat)
        settle()

    def _table(self, bags: Array, count: int) -> Array:
        table = np.zeros((count + 1) ** 2, np.int64)
        firsts, seconds, counts, _ = self._pairs
        np.add.at(table, bags[firsts] * (count + 1) + bags[seconds], counts)
        return table.reshape(count + 1, -1)

    def _side(self, words: Array, neighbours: Array) -> tuple[Array, Array, Array]:
        order = np.argsort(words, kind="stable")
        bounds = np.append(0, np.bincount(words, minlength=self._pairs.symbols).cumsum())
        return bounds, neighbours[order], self._pairs.counts[order]


def _weights(counts: Array) -> Array:
    return np.asarray(counts * np.log(np.maximum(counts, 1)))


def _fit(table: Array) -> float:
    """Return the log-likelihood of the bigrams, up to a constant."""
    margins = np.append(table.sum(axis=0), table.sum(axis=1))
    return float(_weights(table).sum() - _weights(margins).sum())


def _merges(table: Array, count: int) -> Array:
    """Greedily merge bags until `count` remain, and return each old bag's new number."""
    numbers = np.arange(len(table), dtype=np.uint32)
    while len(table) > count + 1:
        a, b = np.add(np.triu_indices(len(table) - 1, 1), 1)
        # The four cells among the two bags themselves become one.
        corner = table[[a, a, b, b], [a, b, a, b]]
        gains = _weights(corner.sum(axis=0)) - _weights(corner).sum(axis=0)
        for side in table, table.T:
            joined = _weights(side[a] + side[b]) - _weights(side)[a] - _weights(side)[b]
            gains += joined.sum(axis=1) - np.take_along_axis(joined, np.c_[a, b], 1).sum(axis=1)
            sums = side.sum(axis=1)
            gains -= _weights(sums[a] + sums[b]) - _weights(sums[a]) - _weights(sums[b])
        kept, gone = a[gains.argmax()], b[gains.argmax()]
        for axis in 0, 1:
            table.swapaxes(0, axis)[kept] += table.swapaxes(0, axis)[gone]
            table = np.delete(table, gone, axis)
        numbers[numbers == gone] = kept
        numbers[numbers > gone] -= 1
    return numbers


def choose_count(pairs: Pairs, seed: int, threads: int) -> int:
    """Return the fewest bags whose held-out bits are within three standard errors of the best."""
    rest, held = pairs.split(seed)
    clusterer = Clusterer(rest)
    bits: dict[int, Array] = {}
    most = min(len(clusterer.words), MOST_CHOSEN)
    if not len(held.counts) or not most:
        return 1

    def best_with(counts: Iterable[int]) -> int:
        """Try these numbers of bags too, and choose among all that have been tried."""
        new = sorted({min(count, most) for count in counts} - bits.keys())
        found = in_parallel(lambda count: clusterer.cluster(count, seed), new, threads)
        bits.update((n, surprisals(rest, held, bags)) for n, bags in zip(new, found, strict=True))
        least = min(bits.values(), key=lambda each: float((each * held.counts).sum()))
        return min(count for count in bits if _no_worse(bits[count] - least, held.counts))

    top = 16
    while (best := best_with([1, 2, 4, top // 2, top])) > top // 2 and top < most:
        top *= 2
    if best <= 16:
        return best_with(range(best // 2 + 1, 2 * best))
    return best_with([best * 3 // 4, best * 3 // 2])


def _no_worse(losses: Array, counts: Array) -> bool:
    return bool((losses * counts).sum() <= 3 * sqrt((losses**2 * counts).sum()))
