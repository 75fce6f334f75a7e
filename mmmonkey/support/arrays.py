"""Type aliases and small helpers for the arrays that pass between the layers."""

from array import array
from collections.abc import Iterable, Sequence, Sized
from itertools import chain
from typing import Any, Protocol, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

# A symbol is a token's place in the sorted vocabulary, from 1. In the corpus, 0 ends a document;
# in a query, it is a token that the corpus lacks.
Symbols: TypeAlias = "array[int]"


class ArrayLike(Protocol):
    """An array, or another library's tensor."""

    def __array__(self) -> Array: ...


def narrowest(greatest: int) -> np.dtype[Any]:
    return np.min_scalar_type(greatest)


def spread(starts: Array, lengths: Array) -> Array:
    """Return the concatenation of `range(start, start + length)` for each start and length."""
    return np.asarray(
        np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
    )


def bounds_of(items: Sequence[Sized]) -> Array:
    """Return each item's offset in the items' concatenation, followed by the total length."""
    return np.fromiter(chain([0], map(len, items)), np.int64, len(items) + 1).cumsum()


def concatenated(runs: list[Symbols]) -> tuple[Symbols, Array]:
    """Concatenate sequences of symbols, and return their bounds too."""
    return runs[0] if len(runs) == 1 else array("I", b"".join(runs)), bounds_of(runs)


def in_numbering(symbols: Array, table: Array | None) -> Array:
    """Map a merged vocabulary's symbols to their indices in the sorted `table`; 0 if absent."""
    if table is None:
        return symbols
    places = table.searchsorted(symbols)
    return np.where(table.take(places, mode="clip") == symbols, places, 0).astype(np.uint32)


def end_to_end(passages: Iterable[Any]) -> str | Array:
    """Concatenate the pieces of a text, or of an array of ids."""
    pieces = list(passages)
    if pieces and isinstance(pieces[0], np.ndarray):
        return np.concatenate(pieces)
    return "".join(pieces)


def between(bounds: Array) -> Array:
    """Return a row of a start and a stop for each pair of neighbouring bounds."""
    return np.column_stack([bounds[:-1], bounds[1:]])


def totals(amounts: Array, stretches: Array) -> Array:
    """Sum the amounts from the start of each row up to its stop."""
    running = np.append(0, amounts.cumsum())
    return np.asarray(running[stretches[:, 1]] - running[stretches[:, 0]])
