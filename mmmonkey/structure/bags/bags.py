"""Finding word classes, by either method, and naming them."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np

from ...index import CorpusReader, Index, reader_of
from ...statistics.symbol_samples import first_symbols
from ...storage.output_guard import check_output
from ...support.argument_checks import as_path
from ...support.arrays import Array
from ...support.table import Table
from ...support.threads import thread_count
from ...verbs.answer import Answer
from ...verbs.cells import clip
from ...verbs.option import Kind, Option, Threads, seed_option
from ...verbs.signature import checked
from ...verbs.verb import AS_WORDS, verb
from .bag_file import SAVED_BAGS, Bag, save_bags
from .exchange import MOST_BAGS, Clusterer, choose_count
from .sequents import cluster_sequents
from .token_pairs import Pairs

METHODS = ("exchange", "sequents")
SEQUENT_SAMPLE = 2_000_000  # tokens


Count = Annotated[
    int | None,
    Option(
        "The number of bags.",
        "K",
        usual="chosen on held-out text",
        least=1,
        most=MOST_BAGS,
        noun="number of bags",
        limit=1000,
    ),
]
Method = Annotated[str, Option("The clustering method.", choices=METHODS)]
Seed = Annotated[int, seed_option("bags")]


@checked
def bags(
    index: Index,
    count: Count = None,
    *,
    method: Method = METHODS[0],
    seed: Seed = 0,
    threads: Threads = None,
) -> Table[Bag]:
    """Cluster the tokens into classes that occur in similar contexts.

    Bags, and the words in each, are listed most frequent first. Without a `count`, the number of
    bags is chosen by held-out cross-entropy.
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
    return Table(rows, reader.file_paths)


@verb("words.mmk --count 50 --save bags.txt", extends=bags, stand_in=AS_WORDS)
def answer(
    index: Index,
    save: Annotated[
        str | None, Option("Also write the bags to this text file.", "FILE", Kind.PATH)
    ] = None,
    **options: Any,
) -> Answer:
    """Find bags: classes of words that occur in the same contexts."""
    if save is not None:  # so that a mistake shows before the work is done
        check_output(Path(as_path(save)), SAVED_BAGS, index.reader.file_paths)
    found = bags(index, **options)
    if save is not None:
        save_bags(found, save)
    return Answer.of(
        ["bag", "tokens", "size", "words"],
        ((bag.bag, bag.tokens, len(bag.words), bag.words) for bag in found),
        cells={"words": lambda words: clip(" ".join(words[:80]), 76)},
    )


def find_numbers(
    reader: CorpusReader, count: int | None, method: str, seed: int, threads: int | None
) -> Array:
    """Cluster the symbols, and return each one's bag number from 1, or 0 for no bag."""
    threads = thread_count(threads)
    pairs = Pairs.of(reader)
    if method == "sequents":
        return cluster_sequents(first_symbols(reader, SEQUENT_SAMPLE), pairs, count, seed)
    count = min(count or choose_count(pairs, seed, threads), reader.vocabulary)
    return Clusterer(pairs).cluster(count, seed)
