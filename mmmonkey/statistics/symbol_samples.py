"""Samples of a corpus's symbols, to be analysed or indexed again. A 0 ends a document."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from ..errors import DamagedIndexError
from ..index import CorpusReader, Index
from ..support.arrays import Array

USUAL_SAMPLE = 5_000_000  # tokens
LARGEST_SERVED = 10 * USUAL_SAMPLE  # the largest sample that a request to the server may ask for
STRETCHES, FOLDS = 100, 10
SHORTEST_STRETCH = 200


def first_symbols(reader: CorpusReader, tokens: int) -> Array:
    """Return the symbols of the first `tokens` tokens, with no trailing end of a document."""
    symbols = np.trim_zeros(np.concatenate(list(reader.symbol_blocks(tokens))), "b")
    if not len(symbols):
        raise DamagedIndexError(reader.name, "it has no tokens")
    return symbols


def hold_out(symbols: Array) -> tuple[Array, Array]:
    """Split off every tenth stretch; return (rest, held). Cuts fall at document ends if near."""
    count = min(STRETCHES, max(len(symbols) // SHORTEST_STRETCH, FOLDS))
    cuts = len(symbols) * np.arange(1, count) // count
    ends = np.append(np.flatnonzero(symbols == 0), 2 * len(symbols))
    near = ends[ends.searchsorted(cuts)]
    cuts = np.where(near - cuts < len(symbols) // count // 2, near, cuts)
    stretches = [np.append(stretch, np.uint32(0)) for stretch in np.split(symbols, cuts)]
    held = np.concatenate(stretches[FOLDS - 1 :: FOLDS])
    del stretches[FOLDS - 1 :: FOLDS]
    return np.concatenate(stretches), held


def as_documents(symbols: Array) -> tuple[Array, Array]:
    """Return the tokens without the 0s, and the bounds of the non-empty documents among them."""
    ends = np.flatnonzero(symbols == 0)
    return symbols[symbols > 0], np.unique(np.append(0, ends - np.arange(len(ends))))


@contextmanager
def index_of_symbols(blocks: Iterable[Array], threads: int | None) -> Iterator[Index]:
    """Build a temporary index whose token ids are these symbols."""
    from ..building.temporary_index import build_symbols, temporary_path

    with temporary_path() as path:
        build_symbols(blocks, path, threads)
        with Index(path) as index:
            yield index
