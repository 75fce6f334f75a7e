"""The single path from a verb's query and options to its hits, for every kind of query."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from functools import cached_property
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from ...errors import ArgumentsError, DamagedIndexError
from ...messages import option
from ...support.argument_checks import is_given
from ...support.arrays import Array
from ...text.units import TextOrIds
from ...verbs.signature import with_defaults
from ..readers.corpus_reader import CorpusReader
from ..readers.positions import documents_at
from ..readers.results import Next
from .hints import hint_at_values
from .hit_stream import HitStream, on_page
from .next_tokens import as_next, next_of
from .occurrences import HitBlock
from .options import MatchOptions
from .pattern import EveryToken, Pattern, PhraseInAnyCase
from .phrase import Phrase
from .query import Query
from .selection import Selection, conditions_of

AnyQuery: TypeAlias = TextOrIds | Query


class Searcher:
    """Searches a corpus with one set of `MatchOptions`, and gives hints about doubtful queries."""

    def __init__(
        self,
        reader: CorpusReader,
        match: Mapping[str, Any] = MappingProxyType({}),
        threads: int | None = None,
    ) -> None:
        self.reader, self._threads = reader, threads
        self.options = options = with_defaults(MatchOptions, match)
        where = options["where"]
        self.where = conditions_of(where) if is_given(where) else None
        self._selection = None if self.where is None else Selection(reader, self.where)
        self._has_hinted = False

    def compile(self, query: AnyQuery, *, wants_wildcards: bool = False) -> Query:
        """Make the right kind of `Query`. With `wants_wildcards`, read the text as a pattern."""
        if isinstance(query, Query):
            return query
        any_case, edits = self.options["ignore_case"], self.options["edits"]
        if edits is not None:
            return self._near_phrase(query, edits)
        if self.options["pattern"] or wants_wildcards:
            return Pattern(self.reader, query, any_case)
        if any_case and not (isinstance(query, str) and not query):
            return PhraseInAnyCase(self.reader, query)
        return Phrase(self.reader, query)

    def _near_phrase(self, query: TextOrIds, edits: int) -> Query:
        from .near_phrase import NearPhrase  # other queries start sooner without its kernel

        if self.options["pattern"]:
            raise ArgumentsError(f"{option('edits')} cannot go with {option('pattern', True)}.")
        if self.options["ignore_case"] and not self.reader.rules.lowercase:
            raise ArgumentsError(
                f"{option('edits')} cannot go with {option('ignore_case', True)}; build the index"
                f" with {option('lowercase', True)}, or allow an edit for each change of case."
            )
        return NearPhrase(self.reader, query, edits)

    def hits(self, query: AnyQuery, *, is_context: bool = False) -> HitStream:
        query = self.compile(query)
        hits = query.hits(is_context, self._threads)
        query.hint_at(hits)
        return hits if self._selection is None else _Selected(hits, self)

    def hits_to_count(self, query: AnyQuery) -> HitStream:
        """Return the hits to count, for which the empty query matches every token."""
        return self.hits(EveryToken(self.reader) if self.is_empty(query) else query)

    def hits_of_any(self, queries: Iterable[AnyQuery]) -> list[HitStream]:
        """Return streams that together hold all the queries' hits. Phrases share one stream."""
        compiled = list(map(self.compile, queries))
        if len(compiled) < 2:
            return list(map(self.hits, compiled))
        texts = [text for query in compiled if isinstance(query, Phrase) for text in query.texts]
        others = [query for query in compiled if not isinstance(query, Phrase)]
        return list(map(self.hits, [Phrase(self.reader, *texts), *others] if texts else others))

    def next(self, context: AnyQuery) -> Next:
        """Count the tokens that follow the hits of a context."""
        query = self.compile(context)
        if isinstance(query, Phrase) and self.where is None:
            return next_of(self.reader, *query.texts)
        if self.is_empty(context):
            return as_next(self.reader, self.symbol_counts(), context)
        hits = self.hits(query, is_context=True)
        return as_next(self.reader, hits.neighbour_counts(1, [1]), context)

    def is_empty(self, query: AnyQuery) -> bool:
        is_phrase = not self.options["pattern"] and self.options["edits"] is None
        return is_phrase and isinstance(query, Sized) and not len(query)

    def selects(self, documents: Array) -> Array:
        """Return a mask of which of these ascending documents are searched."""
        if self._selection is None:
            return np.ones(len(documents), bool)
        return self._selection.allows(documents)

    def hint_at_values(self) -> None:
        """Hint at values that no document has. This is cheapest after a search has met the rest."""
        if self.where is not None and not self._has_hinted:
            self._has_hinted = True
            hint_at_values(self.reader, self.where)

    def frequencies(self, symbols: Array) -> tuple[Array, int]:
        """Return the counts of symbols that occur, and the token total, in searched documents."""
        if self._selection is None:
            return self.reader.counts_of_symbols(symbols).clip(1), self.reader.tokens
        counts = self.symbol_counts()
        return counts[symbols].clip(1), int(counts.sum())

    def symbol_counts(self) -> Array:
        """Count each symbol in the searched documents, by a pass over the whole corpus."""
        counts, first = np.zeros(self.reader.codec.symbols + 1, np.int64), 0
        is_selected = self.selects(np.arange(self.reader.documents))
        for block in self.reader.symbol_blocks():
            documents = first + np.cumsum(block == 0)
            is_token = block > 0
            if documents[-1] + is_token[-1] > len(is_selected):
                raise DamagedIndexError(self.reader.name, "its documents do not fit its tokens")
            np.add.at(counts, block[is_token][is_selected[documents[is_token]]], 1)
            first = int(documents[-1])
        return counts


class _Selected(HitStream):
    """The hits that lie in the documents that a searcher selects."""

    def __init__(self, hits: HitStream, searcher: Searcher) -> None:
        super().__init__(hits.reader, [], hits.scoring)
        self._hits, self._searcher = hits, searcher

    @cached_property
    def total(self) -> int:
        return sum(len(block.positions) for block in self.spots())

    def spots(self, page: range | None = None) -> Iterator[HitBlock]:
        return self._blocks() if page is None else on_page(self._blocks(), page)

    def _blocks(self) -> Iterator[HitBlock]:
        for block in self._hits.spots():
            documents, _ = documents_at(self.reader, block.positions)
            yield block.some(self._searcher.selects(documents))
        self._searcher.hint_at_values()
