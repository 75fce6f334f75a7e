"""Bags by exchange clustering, and the number of them that held-out text favours."""

from collections.abc import Iterable
from math import sqrt

import numpy as np

from ..arrays import Array
from ..kernel.exchange import Exchange
from ..threads import in_parallel, slices
from .pairs import Pairs, surprisals

MOST_BAGS, MOST_CHOSEN = 4096, 1024
HEAT, HOT_SWEEPS, FREQUENT = 0.25, 50, 1500
COLD_SWEEPS, SETTLED = 10, 1e-4  # nats a pair
STEP = 4096  # words; Ctrl-C is heard between steps


class Clusterer:
    def __init__(self, pairs: Pairs) -> None:
        # With true counts, the few commonest words would each take a bag to themselves.
        self._pairs = pairs._replace(counts=np.sqrt(pairs.counts).round().astype(np.int64))
        self._sides = (
            self._side(pairs.firsts, pairs.seconds),
            self._side(pairs.seconds, pairs.firsts),
        )
        totals = pairs.totals()[1:]
        self.words = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)] + 1

    def cluster(self, count: int, seed: int) -> Array:
        """Each symbol's bag, from 1 to `count`."""
        (firsts, seconds, counts, symbols), words = self._pairs, self.words
        bags = np.full(symbols, count, np.uint32)
        bags[0], bags[words[:count]] = 0, np.arange(1, min(count, len(words)) + 1)
        table = np.zeros((count + 1, count + 1), np.int64)
        np.add.at(table, (bags[firsts], bags[seconds]), counts)
        exchange = Exchange(*self._sides, table, bags, seed)

        def sweep(some: Array, heat: float) -> float:
            return sum(exchange.sweep(some[step], heat) for step in slices(len(some), STEP))

        def settle() -> None:
            for _ in range(COLD_SWEEPS):
                if sweep(words, 0) <= SETTLED * counts.sum():
                    break

        settle()
        # The frequent words hold each other in place, until they are shaken.
        for number, heat in enumerate(
            np.linspace(HEAT, 0, min(HOT_SWEEPS, 100 * HOT_SWEEPS // count)), 1
        ):
            sweep(words[:FREQUENT] if number % 10 else words, heat)
        settle()
        return bags

    def _side(self, words: Array, neighbours: Array) -> tuple[Array, Array, Array]:
        order = np.argsort(words, kind="stable")
        bounds = np.append(0, np.bincount(words, minlength=self._pairs.symbols).cumsum())
        return bounds, neighbours[order], self._pairs.counts[order]


def choose_count(pairs: Pairs, seed: int, threads: int) -> int:
    """The fewest bags whose held-out bits are within two standard errors of the best."""
    rest, held = pairs.split(seed)
    clusterer = Clusterer(rest)
    bits: dict[int, Array] = {}
    most = min(len(clusterer.words), MOST_CHOSEN)
    if not len(held.counts) or not most:
        return 1

    def best_with(counts: Iterable[int]) -> int:
        new = sorted({min(count, most) for count in counts} - bits.keys())
        found = in_parallel(lambda count: clusterer.cluster(count, seed), new, threads)
        bits.update((n, surprisals(rest, held, bags)) for n, bags in zip(new, found, strict=True))
        least = min(bits.values(), key=lambda each: float((each * held.counts).sum()))
        return min(count for count in bits if _no_worse(bits[count] - least, held.counts))

    top = 16
    while (best := best_with([1, 2, 4, top // 2, top])) > top // 2 and top < most:
        top *= 2
    return best_with(
        range(best // 2 + 1, 2 * best) if best <= 16 else [best * 3 // 4, best * 3 // 2]
    )


def _no_worse(losses: Array, counts: Array) -> bool:
    return bool((losses * counts).sum() <= 2 * sqrt((losses**2 * counts).sum()))
