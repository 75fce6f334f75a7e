"""The look-ups of ids that `engines` and `compact` both time beside an FM-index."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import mmmonkey

from .corpora import SEPARATOR
from .fm_index import FmIndex
from .measure import Row, agree, best, per_call, speed

COUNT = "Count a 5-gram"
MATCH = "The longest match at a token of unseen text"


def draw(ids: np.ndarray, count: int, length: int) -> np.ndarray:
    """N-grams from random positions."""
    windows = sliding_window_view(ids, length)
    drawn = windows[np.random.default_rng(0).integers(len(windows), size=2 * count)]
    return drawn[(drawn != SEPARATOR).all(axis=1)][:count]


def counting(index: mmmonkey.Index, peer: FmIndex, grams: np.ndarray) -> Iterator[Row]:
    theirs, expected = peer.counts(grams)
    seconds, counts = per_call(index.count, grams.tolist())
    agree("counts", counts, expected)
    yield speed(COUNT, seconds, peer.name, theirs)
    seconds, counts = best(lambda: index.count_many(grams, threads=1))
    agree("counts in a batch", counts.tolist(), expected)
    yield speed(f"{COUNT} in a batch", seconds / len(grams), peer.name, theirs)


def next_work(contexts: np.ndarray) -> str:
    return f"The next tokens after a {contexts.shape[1]}-gram"


def next_table(index: mmmonkey.Index, context: list[int]) -> dict[int, int]:
    tokens, counts, ends = index.next(context)
    table = dict(zip(tokens.tolist(), counts.tolist(), strict=True))
    return table | {SEPARATOR: ends} if ends else table


def following(index: mmmonkey.Index, peer: FmIndex, contexts: np.ndarray) -> Iterator[Row]:
    """Our tokens are sorted by their counts, and the peer's are not."""
    theirs, expected = peer.following(contexts)
    seconds, _ = per_call(lambda context: len(index.next(context)), contexts.tolist())
    agree("next tokens", [next_table(index, context) for context in contexts.tolist()], expected)
    yield speed(next_work(contexts), seconds, peer.name, theirs)
    seconds, found = best(lambda: index.next_many(contexts, threads=1))
    totals = [sum(table.values()) for table in expected]
    agree("next tokens in a batch", (found.totals + found.ends).tolist(), totals)
    yield speed(f"{next_work(contexts)} in a batch", seconds / len(contexts), peer.name, theirs)


def matching(index: mmmonkey.Index, peer: FmIndex, text: list[int]) -> Row:
    seconds, found = best(lambda: index.matches(text))
    theirs, expected = peer.matches(text)
    agree("matches", found.lengths.tolist(), expected)
    return speed(MATCH, seconds / len(text), peer.name, theirs)
