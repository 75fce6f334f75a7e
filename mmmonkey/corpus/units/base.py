"""What the build and the index ask of a unit."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from ...arrays import Array, Symbols
from ...errors import WrongTypeError
from ...spool import Scratch
from ..batch import Batch
from ..rules import Rules
from ..vocabulary import Gatherer

Query: TypeAlias = str | bytes | Sequence[int] | Array


class Alphabet(NamedTuple):
    table: Array  # the symbol for each number
    symbols: int  # the greatest
    distinct: int
    sections: dict[str, Array]  # what the codec needs


class Cutter(ABC):
    """Numbers tokens as they come, from 1. Only at the end is their order known."""

    def __init__(self, scratch: Scratch, room: int) -> None:
        """`room` is the memory that the vocabulary may take."""
        self._scratch = scratch
        self._gatherer = Gatherer(scratch, room)

    @abstractmethod
    def cut(self, batches: Iterable[Batch], threads: int) -> Iterator[tuple[Batch, Array]]:
        """Each batch with its numbers, which have a 0 after each span."""

    @abstractmethod
    def alphabet(self) -> Alphabet: ...

    def _joined(self, *pieces: Iterable[Array], dtype: type[np.generic]) -> Array:
        spool = self._scratch.spool(dtype)
        for piece in chain(*pieces):
            spool.append(piece)
        return spool.mapped()


class Codec(ABC):
    """Turns queries into symbols and symbols into answers, from the mapped vocabulary."""

    def __init__(self, rules: Rules, arrays: Mapping[str, Array], symbols: int) -> None:
        self.rules = rules

    @abstractmethod
    def encode(self, query: Any) -> Symbols: ...

    @abstractmethod
    def spell(self, symbols: Array) -> list[str]:
        """Each token's text."""

    @abstractmethod
    def sort_keys(self, symbols: Array) -> Array:
        """Values that sort and compare as the tokens do, whatever file they come from."""

    @abstractmethod
    def union(self, codecs: Sequence[Self]) -> tuple[Self, list[Array]]:
        """A codec like this one with all their tokens, and each one's symbols in its numbering."""

    @abstractmethod
    def layout(self, query: Any) -> tuple[str, Array]:
        """The query as text to show, and where in that each of its tokens starts."""

    def encode_document(self, query: Any) -> Symbols:
        """Unlike a query, a document loses the blanks at its end."""
        tidy = isinstance(query, str) and not self.rules.verbatim
        return self.encode(query.rstrip() if tidy else query)

    def text(self, symbols: Array) -> str:
        return "".join(self.spell(symbols))

    def excerpt(self, symbols: Array) -> str | Array:
        """A run of the corpus: its text, or its ids if it has no text."""
        return self.text(symbols)

    def in_context(self, symbols: Array, start: int, end: int) -> tuple[str, str, str]:
        """The text before, of and after some of the symbols, to be read end to end."""
        left, match, whole = map(self.text, (symbols[:start], symbols[start:end], symbols))
        gap = whole[len(left) : len(left) + 1] if not whole.startswith(left + match) else ""
        if whole.startswith(left + gap + match):
            return left + gap, match, whole[len(left + gap + match) :]
        return left, match, self.text(symbols[end:])

    def utf8(self, symbols: Array) -> bytes:
        """Input that would be cut into these tokens."""
        return self.text(symbols).encode()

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

    def minds_space(self, text: str) -> bool:
        """Whether a space before the text makes other tokens of it."""
        return False

    def _as_typed(self, text: str) -> str:
        """Tidied, and with its capitals if lowering them moves nothing."""
        lowered, typed = self.rules.apply(text), self.rules._replace(lowercase=False).apply(text)
        return typed if len(typed) == len(lowered) else lowered

    def wrong_type(self, query: object, wanted: str) -> WrongTypeError:
        return WrongTypeError(
            f"An index of {self.rules.unit} tokens takes {wanted}, not {type(query).__name__}."
        )
