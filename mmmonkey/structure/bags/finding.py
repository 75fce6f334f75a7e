"""`bags`: finding them by either method, and naming them."""

import numpy as np

from ...index import Contents, Index, contents_of
from ...index.caches import files_of
from ...statistics.excerpts import first_symbols
from ...support.arrays import Array
from ...support.checks import checked_seed, one_of, whole_number
from ...support.tables import Table
from ...support.threads import thread_count
from .bagfile import Bag
from .exchange import MOST_BAGS, Clusterer, choose_count
from .pairs import Pairs
from .sequents import cluster_sequents

METHODS = ("exchange", "sequents")
SEQUENT_SAMPLE = 2_000_000  # tokens


def bags(
    index: Index,
    count: int | None = None,
    *,
    method: str = "exchange",
    seed: int = 0,
    threads: int | None = None,
) -> Table[Bag]:
    """Classes of tokens that keep the same company. Both bags and words come commonest first.

    Without a `count`, held-out bits choose it.
    """
    contents = contents_of(index)
    numbers = find_numbers(contents, count, method, seed, threads)
    counts = contents.symbol_counts()
    symbols = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    words: dict[int, list[str]] = {}
    for number, word in zip(numbers[symbols].tolist(), contents.codec.names(symbols), strict=True):
        words.setdefault(number, []).append(word)
    tokens = np.bincount(numbers, counts)
    # A word in no bag stands for itself, so no bag may have its name.
    loose, prefix = words.pop(0, []), "B"
    while any(word.startswith(prefix) and word[len(prefix) :].isdigit() for word in loose):
        prefix += "B"
    ranked = sorted(words, key=lambda number: -tokens[number])
    rows = (
        Bag(f"{prefix}{rank}", words[number], int(tokens[number]))
        for rank, number in enumerate(ranked, 1)
    )
    return Table(rows, files_of(contents))


def find_numbers(
    contents: Contents, count: int | None, method: str, seed: int, threads: int | None
) -> Array:
    """Each symbol's bag, from 1; or 0."""
    one_of("method", method, METHODS)
    seed, threads = checked_seed(seed), thread_count(threads)
    count = None if count is None else whole_number("number of bags", count, 1, MOST_BAGS)
    pairs = Pairs.of(contents)
    if method == "sequents":
        return cluster_sequents(first_symbols(contents, SEQUENT_SAMPLE), pairs, count, seed)
    count = min(count or choose_count(pairs, seed, threads), contents.vocabulary)
    return Clusterer(pairs).cluster(count, seed)
