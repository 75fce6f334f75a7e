"""What the build and the index ask of a unit."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ...arrays import Array, Symbols
from ...errors import WrongTypeError
from ...threads import in_parallel
from ..batch import Batch
from ..rules import Rules

Query: TypeAlias = str | bytes | Sequence[int] | Array


class Cutter(ABC):
    """Numbers tokens as they come, from 1. Only at the end is their order known."""

    def cut_all(self, batches: Iterable[Batch], threads: int) -> Iterator[tuple[Batch, Array]]:
        return in_parallel(lambda batch: (batch, self.cut(batch)), batches, threads)

    @abstractmethod
    def cut(self, batch: Batch) -> Array:
        """The batch's numbers, with a 0 after each span. Called from many threads."""

    @abstractmethod
    def vocabulary(self, seen: Array) -> tuple[Array, dict[str, Array]]:
        """The symbol for each of the numbers `seen`, and the sections that the codec needs."""


class Codec(ABC):
    """Turns queries into symbols and symbols into answers, from the mapped vocabulary."""

    def __init__(self, rules: Rules, arrays: Mapping[str, Array], symbols: int) -> None:
        self.rules = rules

    @abstractmethod
    def encode(self, query: Any) -> Symbols: ...

    @abstractmethod
    def spell(self, symbols: Array) -> list[str]:
        """Each token's text."""

    def text(self, symbols: Array) -> str:
        return "".join(self.spell(symbols))

    def encode_many(self, queries: Sequence[Query] | Array) -> tuple[Symbols, Array]:
        """The queries end to end, and their bounds."""
        encoded = list(map(self.encode, queries))
        bounds = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return array("I", b"".join(encoded)), bounds

    def tokens(self, symbols: Array, asked: Query | None) -> list[str] | Array:
        """The tokens one by one, in the form of the query that was `asked`."""
        return self.spell(symbols)

    def passage(self, symbols: Array, prompt: Query | None) -> str | Array:
        """The prompt and then the tokens, in the form of the prompt."""
        return f"{prompt or ''}{self.text(symbols)}"

    def wrong_type(self, query: object, wanted: str) -> WrongTypeError:
        return WrongTypeError(
            f"An index of {self.rules.unit} tokens takes {wanted}, not {type(query).__name__}."
        )
