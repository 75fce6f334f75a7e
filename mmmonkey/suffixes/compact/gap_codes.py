"""The prefix codes of a sequence of gaps, fitted to a sample of its blocks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...support.arrays import Array
from .._gap_sequence import GROUP, LONGEST_WORD, MOST_CODES, RUN
from ._gap_encoder import CLASSES, RUN_CLASSES, histograms

SAMPLED_GROUPS = 256
BLOCKS_A_CODE = 128  # at least, so that a code saves more space than its table takes
ROUNDS = 6
ABSENT = 1 << 12  # the length given to a missing code word: more than any block's words total
EXTRA_BITS = np.append(np.arange(RUN_CLASSES), np.arange(1, CLASSES - RUN_CLASSES + 1))


class Codes(NamedTuple):
    lengths: Array  # of the code word for each class, in each of the possible codes
    words: Array  # the code words, in the same layout, each with its first bit lowest
    tables: Array  # the decoding tables, as they are stored


def plan_codes(values: Callable[[int, int], Array], count: int, bits: int) -> Codes:
    """Fit codes to `count` numbers by k-means on blocks. `values(start, stop)` reads them."""
    starts = range(0, count, GROUP * -(-count // (GROUP * SAMPLED_GROUPS)))
    blocks = np.vstack([histograms(values(i, min(i + GROUP, count)), bits) for i in starts])
    size = min(len(blocks) // BLOCKS_A_CODE + 1, MOST_CODES)
    chosen = (blocks @ EXTRA_BITS).argsort(kind="stable").argsort() * size // len(blocks)
    for _ in range(ROUNDS if size > 1 else 1):
        counts = np.array([blocks[chosen == code].sum(axis=0) for code in range(size)])
        counts[0, : RUN_CLASSES + bits - 1] += 1  # so that one code fits any block
        lengths = np.array([_word_lengths(each) for each in counts])
        chosen = (blocks @ lengths.T).argmin(axis=1)
    every = np.full((2, CLASSES, MOST_CODES), ABSENT, np.uint32)
    words, tables = zip(*map(_words, lengths), strict=True)
    every[:, :, :size] = lengths.T, np.transpose(words)
    return Codes(every[0], every[1], np.concatenate(tables))


def _word_lengths(counts: Array) -> Array:
    """Return optimal lengths up to `LONGEST_WORD`, by Larmore and Hirschberg's package-merge."""
    used = np.flatnonzero(counts)
    coins = np.column_stack([counts[used], np.eye(len(used), dtype=np.int64)])
    level = coins[:0]
    for _ in range(LONGEST_WORD):
        level = np.vstack([coins, level[: len(level) - 1 : 2] + level[1::2]])
        level = level[level[:, 0].argsort(kind="stable")]
    lengths = np.full(CLASSES, ABSENT, np.int32)
    lengths[used] = level[: 2 * len(used) - 2, 1:].sum(axis=0)
    return lengths


def _words(lengths: Array) -> tuple[Array, Array]:
    """Return a canonical code's words, and its decoding table, indexed by the next 8 bits."""
    words, table, taken = np.zeros(CLASSES, np.uint32), np.zeros(1 << LONGEST_WORD, np.uint16), 0
    for length, kind in sorted((n, i) for i, n in enumerate(lengths.tolist()) if n != ABSENT):
        words[kind] = word = int(f"{taken:0{LONGEST_WORD}b}"[::-1], 2)
        flag = RUN if kind < RUN_CLASSES else 0
        table[word :: 1 << length] = flag | length << 8 | length + int(EXTRA_BITS[kind])
        taken += 1 << LONGEST_WORD - length
    return words, table
