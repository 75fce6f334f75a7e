"""Learning words from their spelling and their neighbours. docs/structure.md gives the method."""

from functools import cache

import numpy as np

from ...support.arrays import Array
from ...support.threads import in_parallel
from ._lattice import LONGEST_WORD, to_chances, to_weights
from ._segmenter import Segmenter

ROUNDS, RISING_ROUNDS, PASSES = 10, 7, 20
FIRST_TRUST = 0.4  # the weight of the entropies, which only supply the first guess
STRICTNESS = 0.5  # the extra weight with which an unlikely spelling counts against a word
MORPHEME_BITS = 7.5  # the entropy of a letter; alphabets have about 4 bits, and Chinese over 9
FIRST_PENALTY, PENALTY_STEP, MOST_STEPS = 1.15, 1.2, 24


def learn_words(symbols: Array, seed: int, threads: int) -> Segmenter:
    text = np.pad(symbols, 1)
    alphabet, chances = len(np.unique(text)), _autonomy(text) * FIRST_TRUST
    to_chances(text, chances)

    @cache
    def trial(step: int) -> tuple[float, Array]:
        """Return the description length and the segmentation for one penalty on long words."""
        table = chances.copy()
        for number in range(ROUNDS):
            # Raise the penalty gradually, because long words split more readily than they form.
            penalty = FIRST_PENALTY * PENALTY_STEP**step * min(number / RISING_ROUNDS, 1)
            to_weights(text, table, alphabet, penalty, STRICTNESS)
            lengths = to_chances(text, table)
        return Segmenter(text, lengths, alphabet).forget(), lengths

    (here, _), (lower, _) = in_parallel(trial, [0, -1], threads)
    step, way = (0, 1) if here <= lower else (-1, -1)
    while abs(step) < MOST_STEPS and trial(step + way)[0] < trial(step)[0]:
        step += way

    model = Segmenter(text, trial(step)[1], alphabet, _longest_new(symbols))
    for number in range(PASSES):
        model.learn((seed * PASSES + number) % 2**64, greedy=number >= PASSES - 2)
    return model


def _longest_new(symbols: Array) -> int:
    """Limit new words to 2 letters if letters are morphemes, or any unique run would be a word."""
    shares = np.unique(symbols[symbols > 0], return_counts=True)[1] / np.count_nonzero(symbols)
    return 2 if -(shares * np.log2(shares)).sum() > MORPHEME_BITS else LONGEST_WORD


def _autonomy(text: Array) -> Array:
    """Return Magistry and Sagot's autonomy of each run: the rise in entropy at its two ends."""
    table, backward = _entropy_rises(text), _entropy_rises(text[::-1])[::-1]
    for length in range(1, min(LONGEST_WORD, len(text)) + 1):
        table[: len(text) - length + 1, length - 1] += backward[length - 1 :, length - 1]
        table[:, length - 1] *= length
    return table


def _entropy_rises(text: Array) -> Array:
    """Return each run's rise in branching entropy, minus the mean for runs of its length."""
    table = np.zeros((len(text), LONGEST_WORD), np.float32)
    starts = np.flatnonzero(text)
    _, runs, counts = np.unique(text[starts], return_inverse=True, return_counts=True)
    width, before = int(text.max()) + 1, np.zeros(len(starts))
    for length in range(1, LONGEST_WORD + 1):
        after = text[starts + length]
        keys, longer, sizes = np.unique(
            runs * width + after, return_inverse=True, return_counts=True
        )
        # Anything could follow the end of a document, so each end counts as a different token.
        bits = np.where(keys % width > 0, sizes * np.log2(sizes), 0)
        weights = np.bincount(keys // width, bits, len(counts))
        entropies = (np.log2(counts) - weights / counts)[runs]
        rises = entropies - before
        table[starts, length - 1] = rises - np.average(rises, weights=1 / counts[runs])
        goes_on = after > 0
        starts, runs, before, counts = starts[goes_on], longer[goes_on], entropies[goes_on], sizes
        if not len(starts):
            break
    return table
