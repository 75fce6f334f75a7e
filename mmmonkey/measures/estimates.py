"""Entropy estimates that need a second index of the text, shuffled or partly held out."""

from math import log2, nan

import numpy as np

from ..models._predictor import Scorer
from ..models.kneser_ney import KneserNey
from ..statistics.ngram_entropy import Entropy, entropy_profile
from ..statistics.symbol_samples import as_documents, hold_out, index_of_symbols
from ..support.arrays import Array

COPIED = 6  # a match over this many times the median length counts as a copy
EULER = 0.5772156649015329 * log2(np.e)  # in bits


def shuffled_profile(
    symbols: Array, first: int, last: int, seed: int, threads: int | None
) -> list[Entropy]:
    """Return the entropy profile of the shuffled tokens, keeping the documents' lengths."""
    shuffled, tokens = symbols.copy(), symbols[symbols > 0]
    # NumPy guarantees that a bit generator's raw stream is stable, but not its shuffle.
    keys = np.random.PCG64(seed).random_raw(len(tokens))
    shuffled[symbols > 0] = tokens[keys.argsort(kind="stable")]
    with index_of_symbols([shuffled], threads) as index:
        return entropy_profile(index, last, min_order=first, threads=threads)


def held_out_bits(symbols: Array, first: int, last: int, threads: int | None) -> list[float]:
    """Return Kneser-Ney's cross-entropy at each order, with every tenth stretch held out.

    As with the entropy, only tokens with a full context count, and a document's end is no event.
    """
    rest, held = hold_out(symbols)
    tokens, bounds = as_documents(held)
    # Each event's position in its document, or -1 for an end.
    places = np.arange(len(tokens)) - np.repeat(bounds[:-1], np.diff(bounds))
    places = np.insert(places, bounds[1:], -1)
    figures = [nan] * (last - first + 1)
    if not rest.any():
        return figures
    with index_of_symbols([rest], threads) as index:
        encoded = index.reader.codec.encode(tokens)
        for order in range(first, min(last, places.max(initial=-1) + 1) + 1):
            scorer = Scorer(KneserNey(index, order, threads=threads).predictor(), going_on=True)
            chances, _ = scorer.take(encoded, bounds[1:])
            figures[order - first] = float(-np.log2(chances[places >= order - 1]).mean())
    return figures


def match_rate(symbols: Array, threads: int | None) -> float:
    """Estimate the entropy rate from the lengths of a held-out tenth's matches in the rest.

    In n tokens from a source of rate h, the shortest unseen string has about (log2 n + 0.83) / h +
    1/2 tokens. The end of a document counts as a token here.
    """
    rest, held = hold_out(symbols + 1)
    if not (rest.any() and held.any()):
        return nan
    with index_of_symbols([rest], threads) as index:
        lengths = index.matches(held).lengths
    places, median = np.arange(len(held)), np.median(lengths)
    # Matches are cut short at the start of a stretch.
    free = places - np.maximum.accumulate(np.where(held, -1, places)) > 2 * median
    # One copied passage, such as a licence, would outweigh all the rest.
    copy_starts = np.where(lengths > COPIED * (median + 1), places - lengths, len(held))
    usual = lengths[free & (places <= np.minimum.accumulate(copy_starts[::-1])[::-1])]
    return (log2(len(rest)) + EULER) / (float(usual.mean()) + 0.5) if len(usual) else nan
