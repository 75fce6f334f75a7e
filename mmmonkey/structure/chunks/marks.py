"""Scoring chunks against gold-standard words."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...support.arrays import Array
from ...support.table import Table


class Marks(NamedTuple):
    """The precision, recall and F-score of a segmentation, by one criterion."""

    of: str  # "tokens" (both ends right), "boundaries" (inside documents) or "lexicon" (types)
    precision: float
    recall: float
    f: float
    found: int
    true: int


def mark(cuttings: Iterable[tuple[Array, Array, Array]]) -> Table[Marks]:
    """Score documents, each given as its symbols, its chunks' bounds and its words' bounds."""
    tokens, boundaries = np.zeros((2, 3), np.int64)
    chunks: set[bytes] = set()
    words: set[bytes] = set()
    for symbols, found, true in cuttings:
        found_spans, true_spans = (set(pairwise(bounds.tolist())) for bounds in (found, true))
        tokens += _tally(found_spans, true_spans)
        boundaries += _tally(set(found[1:-1].tolist()), set(true[1:-1].tolist()))
        chunks.update(symbols[start:end].tobytes() for start, end in found_spans)
        words.update(symbols[start:end].tobytes() for start, end in true_spans)
    return Table(
        [
            _marks("tokens", *tokens.tolist()),
            _marks("boundaries", *boundaries.tolist()),
            _marks("lexicon", *_tally(chunks, words)),
        ]
    )


def _tally(found: set[Any], true: set[Any]) -> tuple[int, int, int]:
    return len(found & true), len(found), len(true)


def _marks(name: str, right: int, found: int, true: int) -> Marks:
    shares = right / max(found, 1), right / max(true, 1), 2 * right / max(found + true, 1)
    return Marks(name, *shares, found, true)
