"""The interface that all language models share."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Iterator
from functools import cached_property
from math import exp2, inf, nan
from typing import NamedTuple, Unpack

import numpy as np

from ..errors import UsageError
from ..index import Index, reader_of
from ..index.queries.context_form import context_of
from ..support.arrays import Array, ArrayLike
from ..support.threads import Lender, in_parallel, thread_count
from ..text.units import TextOrIds, bundles
from ..text.units.safe_cuts import is_long, pieces_of
from ..verbs.signature import refuse_unknown, shows_keywords
from ._next_tables import Tables
from ._predictor import Predictor, Scorer
from ._smoothed_scorer import SmoothedScorer, totals
from .logprobs import ById
from .sample_options import SampleOptions


class Distribution(NamedTuple):
    """The most probable first. With `end` and `unknown`, the probabilities add up to 1."""

    tokens: list[str] | Array
    probabilities: Array
    end: float  # of the document
    unknown: float  # of all tokens that the corpus lacks, together


class Score(NamedTuple):
    events: int  # tokens, and ends of documents
    unknown: int
    bits_per_token: float
    perplexity: float
    perplexity_known: float  # with the unknown tokens left out
    corpus_entropy: float  # the model's `entropy`


class TokenScores(NamedTuple):
    """Each field has an entry for each token, and then one for the end of the document."""

    tokens: list[str | None]
    probabilities: Array
    surprisal: Array  # in bits
    context: Array  # the tokens of context that were used
    unknown: Array


class Model(ABC):
    """A document is a start, some tokens and an end. The start is context, and the end an event."""

    def __init__(self, index: Index, threads: int | None) -> None:
        reader_of(index)  # refuses what is not an open index
        self.index, self._threads = index, thread_count(threads)
        self._tables = Lender[Tables]()

    @abstractmethod
    def predictor(self) -> Predictor:
        """For mmmonkey's own use: a new pass over some text."""

    def scorer(self) -> Scorer | SmoothedScorer:
        """For mmmonkey's own use: the fastest way through some documents."""
        return Scorer(self.predictor())

    @property
    @abstractmethod
    def entropy(self) -> float:
        """What the corpus's own frequencies give at the model's order, in bits a token."""

    def probability(
        self, context: TextOrIds, token: TextOrIds | int | None, *, start: bool = False
    ) -> float:
        """Of one token, or of the end for None. `start` says that the context starts a document."""
        codec = self.index.reader.codec
        before, last = context_of(self.index.reader, context, start), array("I")
        if token is not None:
            last = codec.encode([token] if isinstance(token, (int, np.integer)) else token)
            if len(last) != 1:
                raise UsageError(f"{token!r} is {len(last)} tokens, not one.")
        return self.predictor().after(before + last, len(before), start)

    def distribution(self, context: TextOrIds, *, start: bool = False) -> Distribution:
        """Of all that can follow the context."""
        codec = self.index.reader.codec
        before = context_of(self.index.reader, context, start)
        with self._tables.lent(lambda: Tables(self.predictor())) as tables:
            symbols, probabilities, unknown = tables.distribution(before, start)
        is_token = symbols > 0
        tokens, end = codec.tokens(symbols[is_token], context), probabilities[~is_token].sum()
        return Distribution(tokens, probabilities[is_token], float(end), unknown)

    def logprobs(
        self,
        contexts: Iterable[TextOrIds] | ArrayLike,
        size: int | None = None,
        end: int | None = None,
        *,
        start: bool = False,
    ) -> Array:
        """After each context, the natural logarithm of each of `size` ids' probability, as float32.

        The id `end` stands for the end of a document. Ids that the corpus lacks share the unknown.
        """
        return self._by_id.logprobs(self.predictor, contexts, size, end, start)

    def score_ids(self, ids: Iterable[TextOrIds] | ArrayLike, *, start: bool = False) -> Array:
        """The natural logarithm of each id's `probability` after those before it in its row."""
        return self._by_id.score(self.scorer, ids, start)

    @cached_property
    def _by_id(self) -> ById:
        return ById(self.index, self._threads)

    def context_length(self, context: TextOrIds, *, start: bool = False) -> int:
        """How many of the context's last tokens the model goes by."""
        return self.predictor().known_length(context_of(self.index.reader, context, start), start)

    def score(self, texts: Iterable[TextOrIds]) -> Score:
        """Of some documents together. Empty ones are skipped."""
        tables = in_parallel(self._totals, bundles(texts), self._threads)
        return self._summary(*sum((table.sum(axis=0) for table in tables), np.zeros(4)).tolist())

    def score_each(self, texts: Iterable[TextOrIds]) -> Iterator[Score]:
        """Of each document, as they come. An empty one has no events, and figures of NaN."""
        tables = in_parallel(self._totals, bundles(texts), self._threads)
        return (self._summary(*row) for table in tables for row in table.tolist())

    def score_tokens(self, text: TextOrIds) -> TokenScores:
        codec = self.index.reader.codec
        symbols = codec.encode_document(text)
        self.index.reader.read_ahead(symbols)
        probabilities, used = self.scorer().take(symbols, np.array([len(symbols)]))
        tokens: list[str | None] = [*codec.cut(text)[: len(symbols)], None]
        return _token_scores(tokens, probabilities, used)

    def score_pieces(self, text: TextOrIds) -> Iterator[tuple[slice, TokenScores]]:
        """For mmmonkey's own use: `score_tokens` a piece at a time, with no `tokens`.

        The end of the document comes with the last piece.
        """
        codec, scorer = self.index.reader.codec, self.scorer()
        text = codec.rules.as_document(text)
        for piece in pieces_of(codec, text):
            symbols = codec.encode(text[piece])
            ends = array("q", [len(symbols)] if piece.stop == len(text) else [])
            self.index.reader.read_ahead(symbols)
            yield piece, _token_scores([], *scorer.take(symbols, ends))

    @shows_keywords
    def sample(self, length: int | None = None, **options: Unpack[SampleOptions]) -> str | Array:
        """Sample text from this model, as `mmmonkey.sample` does."""
        import mmmonkey  # sampling is built on the models, so it is reached from the front

        refuse_unknown(SampleOptions, options)
        return mmmonkey.sample(self.index, None, length, model=self, **options)

    def _totals(self, texts: list[TextOrIds]) -> Array:
        """For each text: its events, unknown tokens, known events' bits and unknown ones'."""
        *others, last = texts
        if is_long(last):  # such a text ends its bundle
            table = np.vstack([self._short_totals(others), self._long_totals(last)])
        else:
            table = self._short_totals(texts)
        table[table[:, 0] == 1] = 0  # an end alone: the text has no tokens
        return table

    def _short_totals(self, texts: list[TextOrIds]) -> Array:
        if not texts:
            return np.empty((0, 4))
        reader = self.index.reader
        symbols, bounds = reader.codec.encode_many(reader.codec.rules.as_documents(texts))
        reader.read_ahead(symbols)
        probabilities, used = self.scorer().take(symbols, bounds[1:])
        return totals(probabilities, used < 0, np.diff(bounds) + 1)

    def _long_totals(self, text: TextOrIds) -> Array:
        row = np.zeros((1, 4))
        for _, piece in self.score_pieces(text):
            row += totals(piece.probabilities, piece.unknown, np.array([len(piece.unknown)]))
        return row

    def _summary(
        self, events: float, unknown: float, known_bits: float, other_bits: float
    ) -> Score:
        if not events:
            return Score(0, 0, nan, nan, nan, self.entropy)
        bits, known = (known_bits + other_bits) / events, known_bits / max(events - unknown, 1)
        return Score(
            int(events), int(unknown), bits, _perplexity(bits), _perplexity(known), self.entropy
        )


def _perplexity(bits: float) -> float:
    return exp2(bits) if bits < 1024 else inf  # which would overflow


def _token_scores(tokens: list[str | None], probabilities: Array, used: Array) -> TokenScores:
    return TokenScores(tokens, probabilities, _bits(probabilities), used.clip(0), used < 0)


def _bits(probabilities: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(0.0 - np.log2(probabilities))  # a plain minus would give -0.0
