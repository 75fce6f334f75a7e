"""The interface through which an index uses its unit, to encode queries and decode answers."""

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

AT_ONCE = 1 << 16  # tokens to decode at a time


def without_blanks(text: str) -> str:
    return re.sub(r"[\s\0-\x1f]", lambda found: f"<U+{ord(found[0]):04X}>", text)


class EncodedPassage(NamedTuple):
    """A text's symbols. The other fields are for subwords, and stop at the first unknown token."""

    symbols: Symbols
    spelling: bytes = b""
    ends: Array = np.empty(0, np.int64)  # each token's end offset in `spelling`
    has_unknown: bool = False


class Numbered(NamedTuple):
    """The tokens of some texts, end to end, as numbers from 1."""

    numbers: Array
    bounds: Array  # between the texts
    spellings: Spellings | None  # of each number; ids have none, nor have texts with no token
    values: Array = np.empty(0, np.int64)  # of each number, if tokens are integers


class Codec(ABC):
    """A converter from queries to symbols and from symbols to answers, over a mapped vocabulary."""

    id_numbering: Numbering | None = None  # for a unit that takes ids
    gap = ""  # the separator between tokens in decoded text

    def __init__(
        self, rules: Rules, arrays: Mapping[str, Checked], symbols: int, path: str
    ) -> None:
        self.rules = rules
        self.symbols = symbols  # the greatest symbol
        self._path = path  # for error messages

    # From queries to symbols.

    @abstractmethod
    def encode(self, query: Any) -> Symbols: ...

    def encode_many(self, queries: Sequence[TextOrIds] | Array) -> tuple[Symbols, Array]:
        """Return the queries' symbols, concatenated, and the bounds of each query."""
        return concatenated(list(map(self.encode, queries)))

    def encode_document(self, query: TextOrIds) -> Symbols:
        return self.encode(self.rules.as_document(query))

    def encode_query(self, query: TextOrIds) -> Symbols:
        """Encode a query. Text with no tokens matches nothing; only the empty query matches all."""
        return self.encode(query) or array("I", [0] if len(query) else [])

    def forms(self, query: TextOrIds) -> list[Symbols]:
        """Return the symbol sequences that a query may mean: `l'` may be one token or two."""
        return [self.encode_query(query)]

    def with_several_forms(self, queries: Sequence[TextOrIds] | Array) -> list[int]:
        """Return the indices of all the queries that may have more than one form."""
        return []

    def cuttings(self, text: str) -> list[list[str]]:
        """Return the tidied tokens of each form, the usual one first. For string tokens only."""
        raise NotImplementedError

    def symbols_like(self, shape: str, any_case: bool) -> Sequence[int] | Array:
        """Return the symbols that match one word of a pattern. For string tokens only."""
        raise NotImplementedError

    def _texts(self, queries: Sequence[TextOrIds] | Array) -> list[str]:
        """Check that the queries are all text, and return them tidied."""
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
        """Return the query as text to display, and the offset of each token in that text."""

    def cut(self, query: TextOrIds) -> list[str]:
        """Return the query's tokens as it spells them, including those that the corpus lacks."""
        text, starts = self.layout(query)
        pieces = [text[start:end] for start, end in pairwise([*starts.tolist(), len(text)])]
        return pieces if self.rules.traits.takes_text else list(map(str.rstrip, pieces))

    def _as_typed(self, text: str) -> str:
        """Tidy a text, but keep its capitals unless lowercasing would shift the offsets."""
        lowered, typed = self.rules.apply(text), self.rules._replace(lowercase=False).apply(text)
        return typed if len(typed) == len(lowered) else lowered

    # From symbols to answers.

    @abstractmethod
    def spell(self, symbols: Array) -> list[str]:
        """Return each token's text."""

    def bytes_of_each(self, symbols: Array) -> list[bytes] | None:
        """Return each token's bytes if this unit's tokens can split a character, or else None."""
        return None

    def text(self, symbols: Array) -> str:
        if len(symbols) <= AT_ONCE:
            return self._text(symbols)
        pieces = (self._text(symbols[some]) for some in slices(len(symbols), AT_ONCE))
        return self.gap.join(pieces)

    def _text(self, symbols: Array) -> str:
        return self.gap.join(self.spell(symbols))

    def excerpt(self, symbols: Array) -> str | Array:
        """Return a passage of the corpus as text, or as ids if the unit has no text."""
        return self.text(symbols)

    def label(self, symbols: Array) -> str:
        """Return the tokens' text in a form in which different tokens look different."""
        return self.text(symbols)

    def ngram(self, symbols: Array) -> str | Array:
        """Return an n-gram's label, or its ids if the unit has no text."""
        return self.excerpt(symbols)

    def names(self, symbols: Array) -> list[str]:
        """Return a name without white space for each token, for files that list tokens."""
        words = self.spell(symbols)
        return list(map(without_blanks, words)) if self.rules.traits.is_small else words

    def tokens(self, symbols: Array, asked: TextOrIds | None) -> list[str] | Array:
        """Return the separate tokens, as text or as ids to match the query that was `asked`."""
        return self.spell(symbols)

    def passages(self, blocks: Iterable[Array], prompt: TextOrIds | None) -> Iterator[str | Array]:
        """Yield the prompt and then each block of tokens, as text or as ids to match the prompt."""
        return chain([str(prompt or "")], map(self.text, blocks))

    # For builds, merges and the original text.

    @property
    def is_literal(self) -> bool:
        """Whether concatenating the tokens gives back the tidied text that they came from."""
        rules = self.rules
        return rules.traits.is_small and rules.spaces == "keep" and not rules.lowercase

    def utf8(self, symbols: Array) -> bytes:
        """Return UTF-8 input that would be tokenized into these tokens."""
        return self.text(symbols).encode()

    @abstractmethod
    def sort_keys(self, symbols: Array) -> Array:
        """Return values that sort and compare as the tokens do, even across files."""

    def token_keys(self, symbols: Array) -> Array:
        """Return 64-bit keys that are equal for equal tokens, whatever their source."""
        return self.sort_keys(symbols).astype(np.uint64) + 1

    @abstractmethod
    def alphabet_of(self, used: Array, scratch: Scratch, memory: int) -> Alphabet:
        """Return the alphabet that a build would make from only the `used` symbols, from 1."""

    @abstractmethod
    def union(self, codecs: Sequence[Self]) -> tuple[Self, list[Array]]:
        """Return a codec for the merged vocabularies, and a map from each codec's symbols to it."""

    def spellings_of_symbols(self) -> Spellings:
        """Return the bytes that each symbol stands for. Only for a unit that takes text."""
        raise NotImplementedError

    # For texts whose tokens must be told apart even where the corpus lacks them.

    @abstractmethod
    def numbered(self, texts: Sequence[TextOrIds]) -> Numbered:
        """Cut texts into tokens, in a numbering of their own."""

    @abstractmethod
    def symbols_for(self, numbered: Numbered) -> Array:
        """Return a 0, and then the symbol for each number, or 0 if the corpus lacks the token."""

    # For subword tokenizers, which may split the same text in several ways.

    @property
    def subwords(self) -> "SubwordTable | None":
        """The text of each of the tokenizer's ids, whether or not the corpus has it."""
        return None

    def texts_to_find(self, queries: Sequence[TextOrIds] | Array) -> Sequence[bytes | None]:
        """Return the bytes to find for each query that may be tokenized several ways, or None."""
        return [None] * len(queries)

    def encode_passage(self, text: TextOrIds) -> EncodedPassage:
        return EncodedPassage(self.encode(text))
