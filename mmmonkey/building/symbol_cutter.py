"""Building from the symbols of another index, some of which may no longer occur."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..support.arrays import Array
from ..support.failures import parsing
from ..support.spool import Scratch
from ..text._integer_symbols import mark
from ..text.batch import Batch
from ..text.batch_drafts import Draft, finished
from ..text.units import Alphabet, Codec, Cutter
from .reused_parts import FilteredPart


class KeptSymbols(NamedTuple):
    """The source index of batches that hold symbols, and so need no tokenizing."""

    codec: Codec
    name: str  # the name of that index
    sifted: list[FilteredPart]  # its files, if their rows can be kept


class SymbolCutter(Cutter):
    """A cutter that passes symbols through, and whose alphabet has only those that occur."""

    def __init__(self, scratch: Scratch, memory: int, symbols: KeptSymbols) -> None:
        super().__init__(scratch, memory)
        self._symbols, self._memory = symbols, memory
        self._seen = np.zeros(symbols.codec.symbols + 1, np.uint8)

    def cut(self, drafts: Iterable[Draft], threads: int) -> Iterator[tuple[Batch, Array]]:
        for batch in finished(drafts):
            mark(batch.data.astype(np.uint32, copy=False), self._seen)
            yield batch, batch.data

    def alphabet(self) -> Alphabet:
        with parsing(self._symbols.name, "its vocabulary"):
            used = self._seen[1:].view(bool)
            return self._symbols.codec.alphabet_of(used, self._scratch, self._memory)
