"""Estimates that need a second index of a text: shuffled, or with some of it held out."""

from math import log2, nan

import numpy as np

from ..arrays import Array
from ..index import Contents
from ..models.smoothed import KneserNey
from .entropy import Entropy, entropy_profile
from .texts import index_of_symbols

STRETCHES, FOLDS = 100, 10
SHORTEST_STRETCH = 200
EULER = 0.5772156649015329 * log2(np.e)  # in bits


def first_symbols(contents: Contents, tokens: int) -> Array:
    """With a 0 between documents."""
    return np.trim_zeros(np.concatenate(list(contents.symbol_blocks(tokens))), "b")


def shuffled_profile(
    symbols: Array, first: int, last: int, seed: int, threads: int | None
) -> list[Entropy]:
    """Of the same tokens in a random order, in documents of the same lengths."""
    shuffled, tokens = symbols.copy(), symbols[symbols > 0]
    # NumPy promises a bit generator's raw stream, though not what its methods make of it.
    shuffled[symbols > 0] = tokens[
        np.random.PCG64(seed).random_raw(len(tokens)).argsort(kind="stable")
    ]
    with index_of_symbols([shuffled], threads) as index:
        return entropy_profile(index, last, min_order=first, threads=threads)


def held_out_bits(symbols: Array, first: int, last: int, threads: int | None) -> list[float]:
    """For each order: Kneser-Ney's bits for every tenth stretch, learnt from the other nine.

    As with the entropy, only tokens with a whole context count, and a document's end is no event.
    """
    count = min(STRETCHES, max(len(symbols) // SHORTEST_STRETCH, FOLDS))
    stretches = [np.append(stretch, np.uint32(0)) for stretch in np.array_split(symbols, count)]
    held = np.concatenate(stretches[FOLDS - 1 :: FOLDS])
    del stretches[FOLDS - 1 :: FOLDS]
    ends = np.flatnonzero(held == 0)
    bounds = np.append(0, ends - np.arange(len(ends)))
    places = np.arange(len(held)) - np.repeat(np.append(0, ends[:-1] + 1), np.diff(bounds) + 1)
    figures = []
    with index_of_symbols(stretches, threads) as index:
        text = index.contents.whole.codec.encode(held[held > 0])
        for order in range(first, last + 1):
            counted = (held > 0) & (places >= order - 1)
            if not counted.any():
                figures.append(nan)
                continue
            reader = KneserNey(index, order, threads=threads).reader()
            figures.append(float(-np.log2(reader.score(text, bounds, True)[0][counted]).mean()))
    return figures


def match_rate(symbols: Array, threads: int | None) -> float:
    """The entropy rate, from how far back the text's last tenth matches what came before.

    In n tokens of a source of rate h, the shortest string that is new has about
    (log2 n + 0.83) / h + 1/2 tokens. The end of a document counts as a token here.
    """
    cut = len(symbols) - len(symbols) // FOLDS
    if cut == len(symbols):
        return nan
    with index_of_symbols([symbols[:cut] + 1], threads) as index:
        lengths = index.matches(symbols[cut:] + 1).lengths
    return (log2(cut) + EULER) / (float(lengths.mean()) + 0.5)
