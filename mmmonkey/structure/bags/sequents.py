"""Finding bags as Exercise 2 does, by clustering the next-word distributions of word pairs."""

from collections.abc import Iterator
from math import inf

import numpy as np

from ...support.argument_checks import import_extra
from ...support.arrays import Array
from .bag_assignment import with_bags_of_one
from .token_pairs import Pairs, surprisals

LEAST_SEQUENTS, MOST_CONTEXTS = 3, 3000
DISTANCES = (0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.97)  # 1 - Bhattacharyya's coefficient
MOST_ROUNDS = 8


def cluster_sequents(symbols: Array, pairs: Pairs, count: int | None, seed: int) -> Array:
    """Return each symbol's bag, or 0. Held-out bits decide the tree's cut and when to stop."""
    rest, held = pairs.split(seed)
    words = stream = np.pad(symbols, (2, 0)).astype(np.int64)
    bags, least = np.zeros(pairs.symbols, np.uint32), inf

    def bits(some: Array) -> float:
        return float((surprisals(rest, held, with_bags_of_one(some)) * held.counts).sum())

    for _ in range(MOST_ROUNDS):
        before = least
        for upwritten in _upwrites(stream, pairs.symbols, count):
            trial = _commonest_labels(words, upwritten, pairs.symbols)
            if (cost := bits(trial)) < least:
                bags, least, stream = trial, cost, upwritten
        if least == before:
            break
    return bags


def _upwrites(stream: Array, symbols: int, count: int | None) -> Iterator[Array]:
    """Yield the stream for each cut of the tree, with tokens replaced by their context's label.

    Labels are numbered from `symbols` up. A token after an unclustered context is kept.
    """
    sparse = import_extra("scipy.sparse", "scipy")
    hierarchy = import_extra("scipy.cluster.hierarchy", "scipy")
    places, width = np.flatnonzero(stream), int(stream.max()) + 1
    last = stream[places - 1]
    older = np.where(last > 0, stream[places - 2], 0)  # no context reaches into another document
    keys = older * width + last
    _, contexts, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    chosen = np.argsort(-sizes, kind="stable")[:MOST_CONTEXTS]
    chosen = chosen[sizes[chosen] >= LEAST_SEQUENTS]
    if len(chosen) < 2:
        return
    roots = sparse.csr_array((1 / sizes[contexts], (contexts, stream[places])))[chosen].sqrt()
    distances = 1 - (roots @ roots.T).toarray()[np.triu_indices(len(chosen), 1)]
    tree = hierarchy.linkage(distances.clip(0), "average")
    cuts = [(count, "maxclust")] if count else [(each, "distance") for each in DISTANCES]
    for cut in cuts:
        labels = np.zeros(len(sizes), np.int64)
        labels[chosen] = hierarchy.fcluster(tree, *cut) + max(width, symbols) - 1
        upwritten = stream.copy()
        upwritten[places] = np.where(labels[contexts], labels[contexts], stream[places])
        yield upwritten


def _commonest_labels(words: Array, stream: Array, symbols: int) -> Array:
    """Return for each word the label that most often replaced it, renumbered from 1."""
    replaced, width = stream >= symbols, int(stream.max()) + 1
    keys, counts = np.unique(words[replaced] * width + stream[replaced], return_counts=True)
    keys = keys[np.argsort(-counts, kind="stable")]
    owners, firsts = np.unique(keys // width, return_index=True)
    bags = np.zeros(symbols, np.uint32)
    bags[owners] = np.unique(keys[firsts] % width, return_inverse=True)[1] + 1
    return bags
