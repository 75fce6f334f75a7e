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
    """A next-token distribution, likeliest first. With `end` and `unknown`, it adds up to 1."""

    tokens: list[str] | Array
    probabilities: Array
    end: float  # the probability that the document ends
    unknown: float  # the total probability of all out-of-vocabulary tokens


class Score(NamedTuple):
    """How well a model predicts some text, in bits per token and as perplexity."""

    events: int  # the number of tokens plus ends of documents
    unknown: int
    bits_per_token: float
    perplexity: float
    perplexity_known: float  # with the unknown tokens left out
    corpus_entropy: float  # the model's `entropy`


class TokenScores(NamedTuple):
    """Per-token scores. Each field has one entry per token, and a last for the document's end."""

    tokens: list[str | None]
    probabilities: Array
    surprisal: Array  # in bits
    context: Array  # the number of context tokens that were used
    unknown: Array


class Model(ABC):
    """The base class of the language models.

    A document's start is context for its first tokens, and its end is predicted like a token.
    """

    def __init__(self, index: Index, threads: int | None) -> None:
        reader_of(index)  # refuses what is not an open index
        self.index, self._threads = index, thread_count(threads)
        self._tables = Lender[Tables]()

    @abstractmethod
    def predictor(self) -> Predictor:
        """Create a predictor for one pass over some text. This is for internal use."""

    def scorer(self) -> Scorer | SmoothedScorer:
        """Create the model's fastest scorer of documents. This is for internal use."""
        return Scorer(self.predictor())

    @property
    @abstractmethod
    def entropy(self) -> float:
        """The corpus's own conditional entropy at the model's order, in bits per token."""

    def probability(
        self, context: TextOrIds, token: TextOrIds | int | None, *, start: bool = False
    ) -> float:
        """Return the probability of a token after a context, or of the document's end for None.

        `start` says that the context is at the start of a document.
        """
        codec = self.index.reader.codec
        before, last = context_of(self.index.reader, context, start), array("I")
        if token is not None:
            last = codec.encode([token] if isinstance(token, (int, np.integer)) else token)
            if len(last) != 1:
                raise UsageError(f"{token!r} is {len(last)} tokens, not one.")
        return self.predictor().after(before + last, len(before), start)

    def distribution(self, context: TextOrIds, *, start: bool = False) -> Distribution:
        """Return the probabilities of everything that can follow the context."""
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
        """Return a float32 row for each context, with the natural log-probabilities of `size` ids.

        The id `end` stands for the end of a document. Ids that are not in the corpus share the
        probability of the unknown token.
        """
        return self._by_id.logprobs(self.predictor, contexts, size, end, start)

    def score_ids(self, ids: Iterable[TextOrIds] | ArrayLike, *, start: bool = False) -> Array:
        """Return the natural log-probability of each id, given those before it in its row."""
        return self._by_id.score(self.scorer, ids, start)

    @cached_property
    def _by_id(self) -> ById:
        return ById(self.index, self._threads)

    def context_length(self, context: TextOrIds, *, start: bool = False) -> int:
        """Return how many tokens at the end of the context the model actually uses."""
        return self.predictor().known_length(context_of(self.index.reader, context, start), start)

    def score(self, texts: Iterable[TextOrIds]) -> Score:
        """Return one score for all the documents together. Empty documents are skipped."""
        tables = in_parallel(self._totals, bundles(texts), self._threads)
        return self._summary(*sum((table.sum(axis=0) for table in tables), np.zeros(4)).tolist())

    def score_each(self, texts: Iterable[TextOrIds]) -> Iterator[Score]:
        """Yield a score for each document. An empty one has no events, and NaN perplexities."""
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
        """Yield `score_tokens` a piece at a time, without `tokens`. This is for internal use.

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
        import mmmonkey  # sampling is in a higher layer, so it is reached through the public API

        refuse_unknown(SampleOptions, options)
        return mmmonkey.sample(self.index, None, length, model=self, **options)

    def _totals(self, texts: list[TextOrIds]) -> Array:
        """Return a row per text: events, unknown tokens, bits of known events, bits of unknown."""
        *others, last = texts
        if is_long(last):  # a long text is always the last of its bundle
            table = np.vstack([self._short_totals(others), self._long_totals(last)])
        else:
            table = self._short_totals(texts)
        table[table[:, 0] == 1] = 0  # the only event is the end, so the text is empty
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
    return exp2(bits) if bits < 1024 else inf  # exp2 would overflow


def _token_scores(tokens: list[str | None], probabilities: Array, used: Array) -> TokenScores:
    return TokenScores(tokens, probabilities, _bits(probabilities), used.clip(0), used < 0)


def _bits(probabilities: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(0.0 - np.log2(probabilities))  # a plain minus would give -0.0
