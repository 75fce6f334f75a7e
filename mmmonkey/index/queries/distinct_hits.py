"""Counting the distinct token sequences among a query's hits."""

from collections.abc import Iterator

import numpy as np

from ...support.arrays import Array
from ...support.threads import slices
from ...text._interner import Interner
from .hit_stream import HitStream

CELLS = 1 << 19  # tokens at once
BIG_ENDIAN = np.dtype(">u4")  # so that the sequences' bytes sort as their tokens do


def fillings(found: HitStream, least: int, top: int | None) -> Iterator[tuple[int, Array]]:
    """Yield (count, symbols) for the `top` sequences, or for all in alphabetical order.

    Memory is proportional to the number of distinct sequences.
    """
    runs, counts = Interner(), np.zeros(1, np.int64)
    for block in found.spots():
        width = int(block.lengths.max(initial=1))
        for some in slices(len(block.positions), CELLS // width + 1):
            positions, lengths = block.some(some)
            table = found.reader.windows.beside(positions, width, 1).T
            tokens = table[np.arange(width) < lengths[:, None]].astype(BIG_ENDIAN)
            bounds = np.append(0, BIG_ENDIAN.itemsize * lengths.cumsum()).astype(np.uint64)
            numbers = runs.add(tokens.view(np.uint8), bounds)[1:]
            if len(runs) >= len(counts):
                counts = np.pad(counts, (0, len(runs)))
            np.add.at(counts, numbers, 1)
    if not len(runs):
        return
    numbers, spellings, bounds = runs.sorted_words()
    counts = counts[numbers]
    places = np.flatnonzero(counts >= least)
    if top is not None:
        places = places[np.argsort(-counts[places], kind="stable")[:top]]
    for place in places.tolist():
        symbols = spellings[bounds[place] : bounds[place + 1]].view(BIG_ENDIAN)
        yield int(counts[place]), symbols.astype(np.uint32)
