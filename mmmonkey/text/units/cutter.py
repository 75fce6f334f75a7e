"""The interface through which a build uses its unit, to tokenize and number the input."""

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
    """A build's finished vocabulary, and the map from provisional numbers to its symbols."""

    table: Array  # the symbol for each provisional number
    symbols: int  # the greatest symbol
    distinct: int
    sections: dict[str, Array]  # the sections that the codec will read
    unknown: int = 0  # how often a tokenizer produced its unknown token
    spellings: Spellings | None = None  # set if the codec would be slow to compute them


class Cutter(ABC):
    """The part of a unit that tokenizes the input of a build.

    It numbers tokens provisionally from 1 as they arrive, since their order is known only at the
    end.
    """

    def __init__(self, scratch: Scratch, memory: int) -> None:
        """Limit the vocabulary to `memory` bytes."""
        self._scratch = scratch
        self._gatherer = Gatherer(scratch, memory)

    @abstractmethod
    def cut(self, drafts: Iterable[Draft], threads: int) -> Iterator[tuple[Batch, Array]]:
        """Yield each batch with its tokens' numbers, which have a 0 after each span, at `zeros`."""

    @abstractmethod
    def alphabet(self) -> Alphabet: ...

    def _joined(self, *pieces: Iterable[Array], dtype: type[np.generic]) -> Array:
        spool = self._scratch.spool(dtype)
        for piece in chain(*pieces):
            spool.append(piece)
        return spool.mapped()
