"""What a build asks of a unit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...support.arrays import Array
from ...support.spool import Scratch
from ..batch import Batch
from ..batch_drafts import Draft
from ..vocabulary import Gatherer
from .spellings import Spellings


class Alphabet(NamedTuple):
    table: Array  # the symbol for each number
    symbols: int  # the greatest
    distinct: int
    sections: dict[str, Array]  # what the codec needs
    unknown: int = 0  # tokens that a tokenizer could not spell
    spellings: Spellings | None = None  # where a codec would be slow to give them


class Cutter(ABC):
    """Numbers tokens as they come, from 1. Only at the end is their order known."""

    def __init__(self, scratch: Scratch, memory: int) -> None:
        """The vocabulary may take `memory` bytes."""
        self._scratch = scratch
        self._gatherer = Gatherer(scratch, memory)

    @abstractmethod
    def cut(self, drafts: Iterable[Draft], threads: int) -> Iterator[tuple[Batch, Array]]:
        """Each batch with its numbers, which have a 0 after each span, at its `zeros`."""

    @abstractmethod
    def alphabet(self) -> Alphabet: ...

    def _joined(self, *pieces: Iterable[Array], dtype: type[np.generic]) -> Array:
        spool = self._scratch.spool(dtype)
        for piece in chain(*pieces):
            spool.append(piece)
        return spool.mapped()
