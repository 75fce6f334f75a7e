"""A prefix code that keeps the tokens' order, and gives the frequent ones a single byte.

divsufsort sorts bytes, so its time and memory follow the code's mean length.
"""

import numpy as np

from ..arrays import Array

BRANCHES = 256
EVEN_CUTS = 64  # these bound a code's length, however skewed the counts
NEGLIGIBLE = 2000  # a range with less than one token in this many is not worth planning
LENGTH_SHIFT = 56


def plan_code(counts: Array) -> Array:
    """Each symbol's code: its first byte lowest, and its length in the top byte."""
    used = np.flatnonzero(counts)
    codes = np.zeros(len(counts), np.uint64)
    codes[used] = _codes(counts[used], int(counts.sum()) // NEGLIGIBLE, depth=0)
    return codes


def code_length(codes: Array, counts: Array) -> int:
    return int((codes >> LENGTH_SHIFT).astype(np.int64) @ counts)


def _codes(counts: Array, negligible: int, depth: int) -> Array:
    """The bytes from `depth` on that tell these symbols apart."""
    if len(counts) <= BRANCHES or counts.sum() <= negligible or depth == 3:
        width = ((len(counts) - 1).bit_length() + 7) // 8
        digits = np.arange(len(counts), dtype=np.uint64).byteswap() >> 8 >> (56 - 8 * width)
        return digits << (8 * depth) | (depth + width) << LENGTH_SHIFT
    ranges = np.split(counts, _cuts(counts)[1:-1])
    return np.concatenate(
        [
            _codes(part, negligible, depth + 1) | byte << (8 * depth)
            for byte, part in enumerate(ranges)
        ]
    )


def _cuts(counts: Array) -> list[int]:
    """The bounds of at most 256 ranges, with as many frequent symbols alone as will fit."""
    even = min(len(counts) // BRANCHES, EVEN_CUTS)
    cuts = {len(counts) * i // even for i in range(even + 1)}
    least = np.partition(counts, -BRANCHES)[-BRANCHES]
    frequent = np.flatnonzero(counts >= least)
    for symbol in frequent[np.argsort(-counts[frequent], kind="stable")[:BRANCHES]].tolist():
        if len(wider := cuts | {symbol, symbol + 1}) <= BRANCHES + 1:
            cuts = wider
    return sorted(cuts)
