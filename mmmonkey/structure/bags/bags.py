"""`bags`: finding them by either method, and naming them."""

import numpy as np

from ...index import CorpusReader, Index, reader_of
from ...index.readers.side_cache import files_of
from ...statistics.symbol_samples import first_symbols
from ...support.argument_checks import checked_seed, one_of, whole_number
from ...support.arrays import Array
from ...support.table import Table
from ...support.threads import thread_count
from .bag_file import Bag
from .exchange import MOST_BAGS, Clusterer, choose_count
from .sequents import cluster_sequents
from .token_pairs import Pairs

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
    reader = reader_of(index)
    numbers = find_numbers(reader, count, method, seed, threads)
    counts = reader.symbol_counts()
    symbols = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    words: dict[int, list[str]] = {}
    for number, word in zip(numbers[symbols].tolist(), reader.codec.names(symbols), strict=True):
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
    return Table(rows, files_of(reader))


def find_numbers(
    reader: CorpusReader, count: int | None, method: str, seed: int, threads: int | None
) -> Array:
    """Each symbol's bag, from 1; or 0."""
    one_of("method", method, METHODS)
    seed, threads = checked_seed(seed), thread_count(threads)
    count = None if count is None else whole_number("number of bags", count, 1, MOST_BAGS)
    pairs = Pairs.of(reader)
    if method == "sequents":
        return cluster_sequents(first_symbols(reader, SEQUENT_SAMPLE), pairs, count, seed)
    count = min(count or choose_count(pairs, seed, threads), reader.vocabulary)
    return Clusterer(pairs).cluster(count, seed)
