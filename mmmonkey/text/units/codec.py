"""What the build and the index ask of a unit."""

import re
from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from itertools import chain, pairwise
from operator import length_hint
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

import numpy as np

from ...errors import WrongTypeError
from ...support._pages import Checked
from ...support.argument_checks import several
from ...support.arrays import Array, Symbols
from ...support.spool import Scratch
from ...support.threads import slices
from .._integer_symbols import Numbering
from .._words import Vocabulary
from ..batch import Batch, in_groups
from ..batch_drafts import Draft
from ..rules import Rules
from ..vocabulary import Gatherer

if TYPE_CHECKING:
    from .._token_texts import TokenTexts

TextOrIds: TypeAlias = str | bytes | Sequence[int] | Array

BUNDLE_SIZE = 1 << 16  # characters or ids
AT_ONCE = 1 << 16  # tokens to spell


def bundles(texts: Iterable[TextOrIds], size: int = BUNDLE_SIZE) -> Iterator[list[TextOrIds]]:
    """Some texts, in lists that are each worth a task."""
    return in_groups(several("texts", texts), lambda text: length_hint(text) + 1, size)


def bounds_of(items: Sequence[Sized]) -> Array:
    """Where each starts if they are put end to end, and where the last ends."""
    return np.fromiter(chain([0], map(len, items)), np.int64, len(items) + 1).cumsum()


def _end_to_end(encoded: list[Symbols]) -> tuple[Symbols, Array]:
    return encoded[0] if len(encoded) == 1 else array("I", b"".join(encoded)), bounds_of(encoded)


def without_blanks(text: str) -> str:
    return re.sub(r"[\s\0-\x1f]", lambda found: f"<U+{ord(found[0]):04X}>", text)


class EncodedPassage(NamedTuple):
    """A text's symbols. The rest is for subwords, and goes as far as the first unknown token."""

    symbols: Symbols
    spelling: bytes = b""
    ends: Array = np.empty(0, np.int64)  # of each token, in the spelling
    has_unknown: bool = False


class Spellings(NamedTuple):
    """The bytes of some symbols, with what it takes to find those in a text."""

    words: Vocabulary
    are_subwords: bool = False
    marks_words: bool = False  # a space that starts a token only says that a word starts there
    unknown_words: bool = False  # the unknown token, which spells nothing, stands for a whole word
    stand_apart: bool = False  # no token is a part of the character before it

    @classmethod
    def of(cls, words: Sequence[bytes]) -> Self:
        data = np.frombuffer(b"".join(words), np.uint8)
        return cls(Vocabulary(data, bounds_of(words).view(np.uint64)))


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
        return _end_to_end(list(map(self.encode, queries)))

    def encode_document(self, query: TextOrIds) -> Symbols:
        return self.encode(self.rules.as_document(query))

    def encode_query(self, query: TextOrIds) -> Symbols:
        """Only the empty query is everywhere. Text that gives no token is nowhere."""
        return self.encode(query) or array("I", [0] if len(query) else [])

    def encode_queries(self, queries: Sequence[TextOrIds] | Array) -> tuple[Symbols, Array]:
        """As `encode_many`, by the rule of `encode_query`."""
        symbols, bounds = self.encode_many(queries)
        if any(len(queries[number]) for number in np.flatnonzero(np.diff(bounds) == 0).tolist()):
            return _end_to_end(list(map(self.encode_query, queries)))
        return symbols, bounds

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
            raise self.wrong_type(next(q for q in listed if not isinstance(q, str)), "text")
        return self.rules.apply_each(listed)

    def wrong_type(self, query: object, wanted: str) -> WrongTypeError:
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

    def in_context(self, symbols: Array, start: int, end: int) -> tuple[str, str, str]:
        """The text before, of and after some of the symbols, to be read end to end."""
        left, match, whole = map(self.text, (symbols[:start], symbols[start:end], symbols))
        gap = whole[len(left) : len(left) + 1] if not whole.startswith(left + match) else ""
        if whole.startswith(left + gap + match):
            return left + gap, match, whole[len(left + gap + match) :]
        return left, match, self.text(symbols[end:])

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

    def texts_to_find(self, queries: Sequence[TextOrIds] | Array) -> Sequence[bytes | None]:
        """For each query that the corpus may cut in several ways, the text to look for."""
        return [None] * len(queries)

    def encode_passage(self, text: TextOrIds) -> EncodedPassage:
        return EncodedPassage(self.encode(text))

    def tokenizer_size(self) -> int | None:
        """How many ids there are, whether or not the corpus has them."""
        return None

    def token_texts(self) -> "tuple[TokenTexts, Numbering]":
        """What each id spells, and the ids' symbols."""
        raise NotImplementedError
