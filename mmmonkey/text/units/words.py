"""Units whose tokens are strings: words, graphemes and glyphs."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, product
from operator import length_hint
from typing import Any, Self, TypeVar

import numpy as np

from ...support._pages import Checked
from ...support.arrays import Array, Symbols, bounds_of
from ...support.failures import parsing
from ...support.spool import Scratch
from ...support.threads import slices
from .._integer_symbols import renumber
from .._interner import Interner
from .._scanner import Scanner
from .._words import Vocabulary, number_words, with_loose_apostrophes
from ..batch import Batch
from ..batch_drafts import Draft, worked_on
from ..pattern_parser import is_shape
from ..rules import Rules
from ..vocabulary import Words, WordSpool, union
from ..word_shapes import symbols_of_shape
from .character_classes import UNSPACED, at_spaces, class_sections, scanner_for
from .codec import Codec, Numbered
from .cutter import Alphabet, Cutter
from .prose_spacer import Spacer
from .spellings import Spellings
from .text_or_ids import TextOrIds

Token = TypeVar("Token")

WORDS_AT_ONCE = 1 << 18
MANY = 64  # queries; from this many on, they are encoded together
LONG = 1 << 10  # characters in a query; encoding together takes 8 bytes of memory for each
LOOSE_APOSTROPHE = re.compile(r"(?<=\w['’])(?!\w)")
MOST_LOOSE = 6  # final apostrophes in a query; with more, it is prose and not a list of tokens
FIRST_UNSPACED = "\u0e00"  # Thai; no script that is written without spaces comes before it


class SpelledCutter(Cutter):
    def __init__(self, scratch: Scratch, memory: int, rules: Rules) -> None:
        super().__init__(scratch, memory)
        self._classes = class_sections(rules)
        self._scanner = scanner_for(rules, self._classes)

    def cut(self, drafts: Iterable[Draft], threads: int) -> Iterator[tuple[Batch, Array]]:
        def number_apart(batch: Batch) -> tuple[Batch, tuple[Array, Words]]:
            own, scanner = Interner(), at_spaces() if batch.is_spaced else self._scanner
            numbers, offsets = number_words(batch.data, batch.starts, batch.ends, scanner, own)
            if batch.counts_lines:
                batch = batch._replace(breaks=offsets.searchsorted(batch.line_feeds().astype("u4")))
            batch = batch._replace(zeros=np.flatnonzero(numbers == 0))
            return batch, (numbers, Words(*own.words()))

        # Only a batch's distinct words go through the shared table.
        for batch, (numbers, words) in worked_on(drafts, number_apart, threads):
            renumber(numbers, self._gatherer.number(words), numbers)
            yield batch, numbers

    def alphabet(self) -> Alphabet:
        words, places = self._gatherer.finish()
        sections = {"spellings": words.spellings, "spelling_bounds": words.bounds, **self._classes}
        table = self._joined([np.zeros(1)], places, dtype=np.uint32)
        return Alphabet(table, words.size, words.size, sections)


class SpelledCodec(Codec):
    def __init__(
        self, rules: Rules, arrays: Mapping[str, Checked], symbols: int, path: str
    ) -> None:
        super().__init__(rules, arrays, symbols, path)
        self._arrays = arrays
        spellings, bounds = arrays["spellings"], arrays["spelling_bounds"]
        self._vocabulary = Vocabulary(spellings.unchecked, bounds.unchecked, bounds.pages)

    @cached_property
    def _words(self) -> Words:
        return Words(self._arrays["spellings"][:], self._arrays["spelling_bounds"][:])

    @cached_property
    def _scanner(self) -> Scanner:
        with parsing(self._path, "its classes of characters"):
            return scanner_for(self.rules, self._classes())

    def _classes(self) -> dict[str, Array]:
        names = "classes", "grapheme_classes"
        return {name: self._arrays[name][:] for name in names[: 1 + (names[1] in self._arrays)]}

    def encode(self, query: Any) -> Symbols:
        if not isinstance(query, str):
            raise self._wrong_type(query, "text")
        text = self.rules.apply(query).encode(errors="surrogatepass")
        return self._vocabulary.of_text(text, self._scanner)

    def encode_many(self, queries: Sequence[TextOrIds] | Array) -> tuple[Symbols, Array]:
        """Encode the queries. In a large batch, each distinct word is looked up only once."""
        if len(queries) < MANY or max(map(length_hint, queries)) > LONG:
            return super().encode_many(queries)
        own = self.numbered(queries)
        return array("I", self.symbols_for(own)[own.numbers].tobytes()), own.bounds

    def layout(self, query: Any) -> tuple[str, Array]:
        data, _, offsets = self._numbered(self.rules.apply(query), Interner())
        characters = np.flatnonzero(data & 0xC0 != 0x80)
        return self._as_typed(query), characters.searchsorted(offsets[:-1])

    def cuttings(self, text: str) -> list[list[str]]:
        return [self._tokens_of(self.rules.apply(text))]

    def _tokens_of(self, tidied: str) -> list[str]:
        own = Interner()
        _, numbers, _ = self._numbered(tidied, own)
        words = Words(*own.words())
        return [words.word(n - 1).decode(errors="surrogatepass") for n in numbers[:-1].tolist()]

    def symbols_like(self, shape: str, any_case: bool) -> Sequence[int] | Array:
        if any_case or is_shape(shape):
            return symbols_of_shape(self._vocabulary, shape, any_case)
        word = Spellings.of([shape.encode(errors="surrogatepass")]).words
        return list(filter(None, self._vocabulary.of_words(word).tolist()))

    def alphabet_of(self, used: Array, scratch: Scratch, memory: int) -> Alphabet:
        spool, (spellings, bounds) = WordSpool(scratch), self._words
        for some in slices(len(used), WORDS_AT_ONCE):
            own = bounds[some.start : some.stop + 1].view(np.int64)
            lengths = np.diff(own)
            if lengths.min() < 0 or own.min() < 0 or own.max() > len(spellings):
                raise ValueError("its words are out of order")
            text = spellings[own[0] : own[-1]][used[some].repeat(lengths)]
            spool.append(Words(text, np.append(0, lengths[used[some]].cumsum()).view(np.uint64)))
        words, table = spool.mapped(), np.pad(used.cumsum(dtype=np.uint32), (1, 0))
        sections = {"spellings": words.spellings, "spelling_bounds": words.bounds}
        return Alphabet(table, words.size, words.size, sections | self._classes())

    def spellings_of_symbols(self) -> Spellings:
        return Spellings(self._vocabulary, stand_apart=bool(self.gap))

    def numbered(self, texts: Sequence[TextOrIds] | Array) -> Numbered:
        encoded = [text.encode(errors="surrogatepass") for text in self._texts(texts)]
        data = np.frombuffer(b"".join(encoded), np.uint8)
        bounds, own = bounds_of(encoded), Interner()
        numbers, _ = number_words(data, bounds[:-1], bounds[1:], self._scanner, own)
        ends = np.flatnonzero(numbers == 0)
        words = Spellings(Vocabulary(*own.words()), stand_apart=bool(self.gap)) if own else None
        return Numbered(numbers[numbers > 0], np.append(0, ends - np.arange(len(ends))), words)

    def symbols_for(self, numbered: Numbered) -> Array:
        own = numbered.spellings
        return self._vocabulary.of_words(own.words) if own else np.zeros(1, np.uint32)

    def _numbered(self, tidied: str, own: Interner) -> tuple[Array, Array, Array]:
        """Return a text's UTF-8, and its tokens' numbers and offsets from `number_words`."""
        data = np.frombuffer(tidied.encode(errors="surrogatepass"), np.uint8)
        span = np.array([[0], [len(data)]])
        return data, *number_words(data, span[0], span[1], self._scanner, own)

    def sort_keys(self, symbols: Array) -> Array:
        return np.array(self.spell(symbols), object)

    def token_keys(self, symbols: Array) -> Array:
        return self._vocabulary.keys(symbols.astype(np.uint32, copy=False))

    def union(self, codecs: Sequence[Self]) -> tuple[Self, list[Array]]:
        pieces = list(union([codec._words for codec in codecs], WORDS_AT_ONCE))
        lengths = np.concatenate([np.zeros(1, np.uint64), *(np.diff(p.bounds) for p in pieces)])
        words = Words(np.concatenate([piece.spellings for piece in pieces]), lengths.cumsum())
        arrays = {"spellings": Checked(words.spellings), "spelling_bounds": Checked(words.bounds)}
        merged = type(self)(self.rules, {**self._arrays, **arrays}, words.size, self._path)
        return merged, [words.symbols_of(codec._words) for codec in codecs]

    def spell(self, symbols: Array) -> list[str]:
        return self._vocabulary.spell(symbols.astype(np.uint32, copy=False))

    def utf8(self, symbols: Array) -> bytes:
        return self.rules.gap.join(self.spell(symbols)).encode()

    def cut(self, query: TextOrIds) -> list[str]:
        return [piece.rstrip() or piece for piece in super().cut(query)]


class WordCodec(SpelledCodec):
    gap = " "

    def forms(self, query: TextOrIds) -> list[Symbols]:
        usual = self.encode_query(query)
        if not self.with_several_forms([query]):
            return [usual]
        _, *others = self._ways(str(query), self.encode)
        return [usual, *(array("I", form) for form in others if all(form))]

    def with_several_forms(self, queries: Sequence[TextOrIds] | Array) -> list[int]:
        return with_loose_apostrophes(queries) if self.rules.cuts_at_apostrophes else []

    def cuttings(self, text: str) -> list[list[str]]:
        return self._ways(text, self._tokens_of)

    def _ways(self, text: str, cut: Callable[[str], Sequence[Token]]) -> list[list[Token]]:
        """List a text's tokenizations. A final `l'` may be one token, as in `l'eau`, or two."""
        *loose, last = LOOSE_APOSTROPHE.split(tidied := self.rules.apply(text))
        if not (self.rules.cuts_at_apostrophes and 0 < len(loose) <= MOST_LOOSE):
            return [list(cut(tidied))]
        each = [(cut(piece), cut(piece + "a")[:-1]) for piece in loose]
        ways = product(*(dict.fromkeys(map(tuple, both)) for both in each), [cut(last)])
        return [list(chain(*way)) for way in ways]

    def passages(self, blocks: Iterable[Array], prompt: TextOrIds | None) -> Iterator[str]:
        yield (before := str(prompt or "").rstrip())
        last, spacer = before[-1:], Spacer(before)
        for block in filter(len, blocks):
            if self.rules.traits.is_prose:
                text = self._closed_up(last + spacer.add(self.text(block)))
            else:
                text = f"{last} {self.text(block)}".lstrip(" ")
            yield text[len(last) :]
            last = text[-1:]
        yield spacer.finish()

    def _text(self, symbols: Array) -> str:
        return self._closed_up(super()._text(symbols))

    def _closed_up(self, text: str) -> str:
        """Remove the spaces between characters of scripts that are written without them."""
        # Only an index that splits such scripts into graphemes has the section `grapheme_classes`.
        if text.isascii() or max(text) < FIRST_UNSPACED or "grapheme_classes" not in self._arrays:
            return text
        import regex

        unspaced = rf"(?:{UNSPACED}(?<!\d)|[、。，！？])"
        return regex.sub(
            rf"(?<={unspaced}\p{{M}}*) (?={unspaced})(?![\p{{M}}\p{{GCB=SpacingMark}}])", "", text
        )
