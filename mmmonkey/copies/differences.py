"""Marking the words in which two texts differ, for people to read."""

from itertools import groupby

import numpy as np
import regex

from ..suffixes.alignment._wavefront import Wavefront
from ..support.arrays import Array
from .words import WORD

# These are not the index's tokens: people compare words, and want to see every sign that differs.
PIECE = regex.compile(rf"(\s*)({WORD.pattern}|\X|$)", regex.V1)

Marked = list[tuple[str, bool]]  # the pieces of a text, and whether each differs


def differences(first: str, second: str) -> tuple[Marked, Marked]:
    each, numbers = [PIECE.findall(first), PIECE.findall(second)], dict[str, int]()
    a, b = (
        np.array([numbers.setdefault(word.casefold(), len(numbers)) for _, word in words], "u4")
        for words in each
    )
    _, kept_a, kept_b = Wavefront().compare(a, b)
    return _marked(each[0], kept_a), _marked(each[1], kept_b)


def _marked(words: list[tuple[str, str]], kept: Array) -> Marked:
    pieces, follows_change = [], False
    for (gap, word), is_kept in zip(words, kept.tolist(), strict=True):
        pieces += [(gap, follows_change and not is_kept), (word, not is_kept)]
        follows_change = not is_kept
    runs = groupby((piece for piece in pieces if piece[0]), lambda piece: piece[1])
    return [("".join(text for text, _ in run), differs) for differs, run in runs]
