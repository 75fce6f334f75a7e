"""A prefix code that preserves the tokens' order, and gives the frequent ones a single byte.

divsufsort sorts bytes, so its time and memory are proportional to the code's mean length.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...support.arrays import Array
from ..checks._column_check import tally
from ._prefix_code import choose_codes


class Code(NamedTuple):
    codes: Array  # each with its first byte lowest, and its length in the top byte
    plain_bytes: int  # this many of a symbol's last bytes are not coded, to keep the table small
    size: int  # of the whole text, in bytes


def plan_code(pieces: Iterable[Array], greatest: int, most_codes: int) -> Code:
    plain = next(plain for plain in range(4) if greatest >> 8 * plain < most_codes)
    tallies = np.zeros((greatest >> 8 * plain) + 1, np.uint32)
    for piece in pieces:
        tally(piece.astype(np.uint32) >> 8 * plain if plain else piece, tallies)
    used = np.flatnonzero(tallies)
    counts, codes = tallies[used], np.zeros(len(tallies), np.uint64)
    codes[used], size = choose_codes(counts)
    return Code(codes, plain, size + plain * int(counts.sum(dtype=np.int64)))
