"""The codec for an index of a Hugging Face tokenizer's tokens."""

import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

import numpy as np

from ...errors import InputError, UsageError
from ...support._pages import Checked
from ...support.arrays import Array, Symbols
from ...support.failures import parsing
from ...support.spool import Scratch
from ...support.threads import slices
from ...support.zstd_frames import decompress
from ..rules import Rules
from .codec import AT_ONCE, EncodedPassage, without_blanks
from .cutter import Alphabet
from .integers import IdCodec, is_table_of_ids
from .spellings import Spellings
from .subword_offsets import Aligner
from .subword_table import SubwordTable
from .text_or_ids import TextOrIds
from .tokenizer import Tokenizer
from .tokenizer_splitter import CONTEXT, PIECE, Splitter

LEAD = 8  # preceding ids that are decoded as context for the next ones
NO_TOKEN = 2**63 - 1  # an id that no vocabulary has


@lru_cache(2)  # the files of a collection share one
def _tokenizer(frame: bytes) -> Tokenizer:
    return Tokenizer(_description(frame))


@lru_cache(2)
def _subwords(frame: bytes) -> SubwordTable:
    return SubwordTable(_description(frame))


def _description(frame: bytes) -> str:
    return decompress(np.frombuffer(frame, np.uint8)).decode()


class TokenizerCodec(IdCodec):
    """The codec for a tokenizer's subwords.

    The unknown token may stand for many different texts, so in a text query it matches nothing.
    """

    gap = ""

    def __init__(
        self, rules: Rules, arrays: Mapping[str, Checked], symbols: int, path: str
    ) -> None:
        super().__init__(rules, arrays, symbols, path)
        self._frame = arrays["tokenizer"]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        with parsing(self._path, "its tokenizer"):
            try:
                return _tokenizer(self._frame[:].tobytes())
            except InputError as error:  # it may be damaged, or only too new for the package
                raise InputError(f"{self._path}: {error}") from error

    @cached_property
    def subwords(self) -> SubwordTable:
        with parsing(self._path, "its tokenizer", is_json=True):
            return _subwords(self._frame[:].tobytes())

    @cached_property
    def _aligner(self) -> Aligner:
        return Aligner(self._tokenizer, self.subwords)

    @property
    def is_literal(self) -> bool:
        return self.subwords.is_literal and not self.rules.lowercase

    def alphabet_of(self, used: Array, scratch: Scratch, memory: int) -> Alphabet:
        alphabet = super().alphabet_of(used, scratch, memory)
        return alphabet._replace(sections=alphabet.sections | {"tokenizer": self._frame[:]})

    def encode_many(self, queries: Sequence[TextOrIds] | Array) -> tuple[Symbols, Array]:
        if is_table_of_ids(queries):
            return super().encode_many(queries)
        texts = [query for query in queries if isinstance(query, str)]
        if not 0 < len(texts) == len(queries):
            return super().encode_many(queries)
        if max(map(len, texts)) > PIECE:
            return super().encode_many(self._ids(texts))
        ids, sizes = self._tokenizer.encode_flat(self._all_tidied(texts))
        if self.subwords.unknown is not None:
            ids[ids == self.subwords.unknown] = NO_TOKEN
        return self.encode(ids), np.append(0, sizes.cumsum())

    def texts_to_find(self, queries: Sequence[TextOrIds] | Array) -> Sequence[bytes | None]:
        """Return the bytes to find for each query. They are empty if the text cannot occur.

        Ids, and text that starts with white space, specify their tokens exactly, and so get None.
        """
        if is_table_of_ids(queries):
            return super().texts_to_find(queries)
        loose = [isinstance(query, str) and bool(query[:1].strip()) for query in queries]
        if not (any(loose) and self.subwords.is_searchable):
            return super().texts_to_find(queries)
        spelled = self._spelled(list(compress(queries, loose)))
        if len(spelled) == len(queries):
            return spelled
        each = iter(spelled)
        return [next(each) if is_loose else None for is_loose in loose]

    def encode_passage(self, text: TextOrIds) -> EncodedPassage:
        if not isinstance(text, str):
            return super().encode_passage(text)
        [ids] = self._ids([text])
        known = ids[: ids.index(NO_TOKEN)] if NO_TOKEN in ids else ids
        if not self.subwords.is_searchable:
            return EncodedPassage(self.encode(ids), has_unknown=known is not ids)
        spelled = self.subwords.texts.spell(np.asarray(known, np.int64))
        lead = self.subwords.lead(spelled) if text[:1].strip() else 0
        ends = self.subwords.lengths[np.asarray(known, np.int64)].cumsum()
        ends -= lead
        return EncodedPassage(self.encode(ids), spelled[lead:], ends, has_unknown=known is not ids)

    def _spellings_of(self, values: Array) -> Spellings:
        is_known = values < len(self.subwords.lengths)
        return self.subwords.of_ids(np.where(is_known, values, self.subwords.unknown or 0))

    def _values_of_each(self, texts: Sequence[Any]) -> list[Array]:
        ids = iter(self._ids([text for text in texts if isinstance(text, str)]))
        given = iter(super()._values_of_each([t for t in texts if not isinstance(t, str)]))
        return [np.asarray(next(ids if isinstance(t, str) else given), np.int64) for t in texts]

    def spell(self, symbols: Array) -> list[str]:
        return self.subwords.each_shown(self.values(symbols))

    def bytes_of_each(self, symbols: Array) -> list[bytes] | None:
        return self.subwords.bytes_of_each(self._known_ids(symbols))

    def label(self, symbols: Array) -> str:
        return self.subwords.shown(self._known_ids(symbols))

    ngram = label

    def names(self, symbols: Array) -> list[str]:
        return [without_blanks(self.subwords.entry(token)) for token in self._known_ids(symbols)]

    def text(self, symbols: Array) -> str:
        if len(symbols) <= AT_ONCE:
            return self._tokenizer.decode(self._known_ids(symbols))
        blocks = (symbols[some] for some in slices(len(symbols), AT_ONCE))
        return "".join(self._decoded(blocks, ""))

    def layout(self, query: Any) -> tuple[str, Array]:
        if not isinstance(query, str):
            return super().layout(query)
        starts, done, text = [np.empty(0, np.int64)], 0, self._tidied(query)
        for piece, skip in self._pieces(text):
            ids, _ = self._tokenizer.encode_flat([piece])
            done = max(done - CONTEXT, 0)
            starts.append(self._aligner.starts(piece, ids)[skip:] + done)
            done += len(piece)
        return self._as_typed(query), np.concatenate(starts)

    def _decoded(self, blocks: Iterable[Array], prompt: str) -> Iterator[str]:
        """Decode blocks of tokens to text, each with the preceding ids as context.

        The context is needed because some tokenizers put no space before a first word.
        """
        lead, held = self._tokenizer.encode([self._tidied(prompt)])[0][-LEAD:], []

        def after_lead(ids: list[int]) -> str:
            before, whole = map(self._tokenizer.decode, (lead, lead + ids))
            return whole[len(before) :] if whole.startswith(before) else self._tokenizer.decode(ids)

        for block in blocks:
            held += self._known_ids(block)
            if not (text := after_lead(held)).endswith("\ufffd"):
                yield text
                lead, held = (lead + held)[-LEAD:], []
        yield after_lead(held)

    def _encode_text(self, query: object) -> Symbols:
        if not isinstance(query, str):
            raise self._wrong_type(query, "text or ids")
        return self.encode(self._ids([query])[0])

    def _spelled(self, texts: list[Any]) -> list[bytes | None]:
        subwords = self.subwords
        spelled = list(map(subwords.of_text, self._all_tidied(texts)))
        if None in spelled:
            hard = [place for place, each in enumerate(spelled) if each is None]
            for place, ids in zip(hard, self._ids([texts[place] for place in hard]), strict=True):
                known = np.asarray([] if NO_TOKEN in ids else ids, np.int64)
                spelled[place] = subwords.without_lead(subwords.texts.spell(known))
        return spelled

    def _ids(self, texts: list[str]) -> list[Sequence[int]]:
        texts, unknown = self._all_tidied(texts), self.subwords.unknown
        short = iter(self._tokenizer.encode([text for text in texts if len(text) <= PIECE]))

        def marked(ids: list[int]) -> list[int]:
            return [NO_TOKEN if i == unknown else i for i in ids] if unknown in ids else ids

        def in_pieces(text: str) -> "array[int]":
            ids = array("q")
            for piece, skip in self._pieces(text):
                ids.fromlist(marked(self._tokenizer.encode([piece])[0][skip:]))
            return ids

        return [marked(next(short)) if len(text) <= PIECE else in_pieces(text) for text in texts]

    def _pieces(self, text: str) -> Iterator[tuple[str, int]]:
        return Splitter(self._tokenizer).pieces(text, unfinished=False)

    def _tidied(self, text: str) -> str:
        return self._all_tidied([text])[0]

    def _all_tidied(self, texts: list[str]) -> list[str]:
        whole = "".join(texts)
        if not whole.isascii() and re.search("[\ud800-\udfff]", whole):
            raise UsageError("The query is not Unicode text: it holds half of a surrogate pair.")
        return self.rules.apply_each(texts)

    def _known_ids(self, symbols: Array) -> list[int]:
        return list(self.values(symbols).astype(np.uint32).tolist())
