"""The columns that can be made only after the merge has ended. Each is yielded in pieces."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike

from ...support.arrays import Array
from ...support.threads import slices
from .._part import KEYS_PER_KEY, POSITIONS_PER_PLCP, key_levels
from ._column_filler import large_contexts

STEP = 1 << 18


def _in_pieces(array: Array) -> Iterator[Array]:
    return (array[piece] for piece in slices(len(array), STEP))


def sampled_plcp(pairs: Array, positions: int, at_once: int) -> Iterator[Array]:
    return placed(pairs, -(-positions // POSITIONS_PER_PLCP), np.uint32, at_once)


def placed(pairs: Array, size: int, dtype: DTypeLike, at_once: int) -> Iterator[Array]:
    """Yield a column in pieces, given alternating indices and values in any order."""
    for window in slices(size, at_once):
        column = np.zeros(window.stop - window.start, dtype)
        for piece in _in_pieces(pairs):
            places, values = piece[::2] - window.start, piece[1::2]
            inside = (places >= 0) & (places < len(column))
            column[places[inside]] = values[inside]
        yield column


def first_rows(pairs: Array, symbols: int, rows: int) -> Iterator[Array]:
    """Yield `first_rows` in pieces, given each symbol that occurs followed by its first row."""
    done = 0
    for piece in _in_pieces(pairs):
        occurring, firsts = piece[::2].copy(), piece[1::2]
        stop = min(max(int(occurring[-1]) + 1, done), symbols + 1)
        for start in range(done, stop, STEP):
            places = occurring.searchsorted(np.arange(start, min(start + STEP, stop)))
            yield firsts.take(places, mode="clip")
        done = stop
    yield from _in_pieces(np.broadcast_to(rows, symbols + 2 - done))


def large(signed: Array) -> Iterator[Array]:
    """Yield the first row and the size of each context that fills a word of the signed column."""
    for words in slices(len(signed) // 2, STEP):
        yield large_contexts(signed, words.start, words.stop)


def upper_keys(fullest: Array, rows: int) -> Iterator[Array]:
    for level in range(1, len(key_levels(rows))):
        yield from _in_pieces(fullest[:: KEYS_PER_KEY**level])
