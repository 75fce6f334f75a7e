"""What an index asks of a unit."""

import re
from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from ...errors import WrongTypeError
from ...support._pages import Checked
from ...support.arrays import Array, Symbols, concatenated
from ...support.spool import Scratch
from ...support.threads import slices
from .._integer_symbols import Numbering
from ..rules import Rules
from .cutter import Alphabet
from .spellings import Spellings
from .text_or_ids import TextOrIds

if TYPE_CHECKING:
    from .subword_table import SubwordTable

AT_ONCE = 1 << 16  # tokens to spell


def without_blanks(text: str) -> str:
    return re.sub(r"[\s\0-\x1f]", lambda found: f"<U+{ord(found[0]):04X}>", text)


class EncodedPassage(NamedTuple):
    """A text's symbols. The rest is for subwords, and goes as far as the first unknown token."""

    symbols: Symbols
    spelling: bytes = b""
    ends: Array = np.empty(0, np.int64)  # of each token, in the spelling
    has_unknown: bool = False


class Codec(ABC):
    """Turns queries into symbols and symbols into answers, from the mapped vocabulary."""

    id_numbering: Numbering | None = None  # for a unit that takes ids
    gap = ""  # between the tokens of a text

    def __init__(
        self, rules: Rules, arrays: Mapping[str, Checked], symbols: int, path: str
    ) -> None:
        self.rules = rules
        self.symbols = symbols  # the greatest
        self._path = path  # for errors

    # From queries to symbols.

    @abstractmethod
    def encode(self, query: Any) -> Symbols: ...

    def encode_many(self, queries: Sequence[TextOrIds] | Array) -> tuple[Symbols, Array]:
        """The queries end to end, and their bounds."""
        return concatenated(list(map(self.encode, queries)))

    def encode_document(self, query: TextOrIds) -> Symbols:
        return self.encode(self.rules.as_document(query))

    def encode_query(self, query: TextOrIds) -> Symbols:
        """Only the empty query is everywhere. Text that gives no token is nowhere."""
        return self.encode(query) or array("I", [0] if len(query) else [])

    def forms(self, query: TextOrIds) -> list[Symbols]:
        """The runs of symbols that it may mean, as `l'` may mean one token or two."""
        return [self.encode_query(query)]

    def with_several_forms(self, queries: Sequence[TextOrIds] | Array) -> list[int]:
        """The numbers of all that may have more than one."""
        return []

    def cuttings(self, text: str) -> list[list[str]]:
        """For spelled tokens: the tidied tokens of each form, the usual form first."""
        raise NotImplementedError

    def symbols_like(self, shape: str, any_case: bool) -> Sequence[int] | Array:
        """For spelled tokens: the symbols that fit one of a pattern's words."""
        raise NotImplementedError

    def _texts(self, queries: Sequence[TextOrIds] | Array) -> list[str]:
        """The queries, tidied, for a unit that takes nothing but text."""
        listed: list[Any] = list(queries)
        if not all(issubclass(kind, str) for kind in set(map(type, listed))):
            raise self._wrong_type(next(q for q in listed if not isinstance(q, str)), "text")
        return self.rules.apply_each(listed)

    def _wrong_type(self, query: object, wanted: str) -> WrongTypeError:
        return WrongTypeError(
            f"An index of {self.rules.unit} tokens takes {wanted}, not {type(query).__name__}."
        )

    # A query as it was typed.

    @abstractmethod
    def layout(self, query: Any) -> tuple[str, Array]:
        """The query as text to show, and where in that each of its tokens starts."""

    def cut(self, query: TextOrIds) -> list[str]:
        """The query's tokens as it spells them, those that the corpus lacks too."""
        text, starts = self.layout(query)
        pieces = [text[start:end] for start, end in pairwise([*starts.tolist(), len(text)])]
        return pieces if self.rules.traits.takes_text else list(map(str.rstrip, pieces))

    def _as_typed(self, text: str) -> str:
        """Tidied, and with its capitals if lowering them moves nothing."""
        lowered, typed = self.rules.apply(text), self.rules._replace(lowercase=False).apply(text)
        return typed if len(typed) == len(lowered) else lowered

    # From symbols to answers.

    @abstractmethod
    def spell(self, symbols: Array) -> list[str]:
        """Each token's text."""

    def bytes_of_each(self, symbols: Array) -> list[bytes] | None:
        """Each token's UTF-8, for a unit whose tokens may be parts of characters."""
        return None

    def text(self, symbols: Array) -> str:
        if len(symbols) <= AT_ONCE:
            return self._text(symbols)
        pieces = (self._text(symbols[some]) for some in slices(len(symbols), AT_ONCE))
        return self.gap.join(pieces)

    def _text(self, symbols: Array) -> str:
        return self.gap.join(self.spell(symbols))

    def excerpt(self, symbols: Array) -> str | Array:
        """A run of the corpus: its text, or its ids if it has no text."""
        return self.text(symbols)

    def label(self, symbols: Array) -> str:
        """As `text`, for a list in which different tokens must look different."""
        return self.text(symbols)

    def ngram(self, symbols: Array) -> str | Array:
        """Its label, or its ids if it has no text."""
        return self.excerpt(symbols)

    def names(self, symbols: Array) -> list[str]:
        """For files that list tokens: each as a word of its own, with no white space in it."""
        words = self.spell(symbols)
        return list(map(without_blanks, words)) if self.rules.traits.is_small else words

    def tokens(self, symbols: Array, asked: TextOrIds | None) -> list[str] | Array:
        """The tokens one by one, in the form of the query that was `asked`."""
        return self.spell(symbols)

    def passages(self, blocks: Iterable[Array], prompt: TextOrIds | None) -> Iterator[str | Array]:
        """The prompt and then the tokens, piece by piece, in the form of the prompt."""
        return chain([str(prompt or "")], map(self.text, blocks))

    # For builds, merges and the original text.

    @property
    def is_literal(self) -> bool:
        """Whether its tokens, end to end, spell the tidied text that they were cut from."""
        rules = self.rules
        return rules.traits.is_small and rules.spaces == "keep" and not rules.lowercase

    def utf8(self, symbols: Array) -> bytes:
        """Input that would be cut into these tokens."""
        return self.text(symbols).encode()

    @abstractmethod
    def sort_keys(self, symbols: Array) -> Array:
        """Values that sort and compare as the tokens do, whatever file they come from."""

    def token_keys(self, symbols: Array) -> Array:
        """Numbers of 64 bits that are equal where the tokens are, whatever they come from."""
        return self.sort_keys(symbols).astype(np.uint64) + 1

    @abstractmethod
    def alphabet_of(self, used: Array, scratch: Scratch, memory: int) -> Alphabet:
        """As a build would make it of only the symbols, from 1, that are `used`."""

    @abstractmethod
    def union(self, codecs: Sequence[Self]) -> tuple[Self, list[Array]]:
        """A codec like this one with all their tokens, and each one's symbols in its numbering."""

    def spellings_of_symbols(self) -> Spellings:
        """For a unit that takes text."""
        raise NotImplementedError

    def spellings_in(self, text: Any) -> tuple[Spellings, Array]:
        """A text's tokens, those that the corpus lacks too, in a numbering of their own."""
        raise NotImplementedError

    # For subwords, which cut one text in several ways.

    @property
    def subwords(self) -> "SubwordTable | None":
        """What each of the tokenizer's ids spells, whether or not the corpus has it."""
        return None

    def texts_to_find(self, queries: Sequence[TextOrIds] | Array) -> Sequence[bytes | None]:
        """For each query that the corpus may cut in several ways, the text to look for."""
        return [None] * len(queries)

    def encode_passage(self, text: TextOrIds) -> EncodedPassage:
        return EncodedPassage(self.encode(text))
