"""A search with its options: as a pattern, in any case, or in some of the documents."""

from collections.abc import Iterator
from functools import cached_property

from ...errors import WrongTypeError
from ...support.argument_checks import is_given, true_or_false
from ...support.hints import hint_at_pattern
from ...text.pattern_parser import ONE_TOKEN, PatternPiece, parse, plain
from ...text.units import TextOrIds
from ..readers.corpus_reader import CorpusReader
from ..readers.positions import documents_at
from .hints import hint_at_syntax, hint_at_values, may_be_pattern
from .hit_stream import HitStream, PhraseHits, on_page
from .occurrences import HitBlock
from .pattern_matcher import PatternHits
from .pattern_steps import steps_of
from .selection import Selection, Where, conditions_of


def search_for(
    reader: CorpusReader,
    query: TextOrIds,
    pattern: bool = False,
    ignore_case: bool = False,
    where: Where | None = None,
    threads: int | None = None,
) -> HitStream:
    """It gives the hints that its query and its filter deserve."""
    found = unhinted_search(reader, query, pattern, ignore_case, threads)
    if pattern:
        hint_at_syntax(str(query), found)
    elif may_be_pattern(query) and not found.total:
        hint_at_pattern()
    return _within(found, where)


def unhinted_search(
    reader: CorpusReader,
    query: TextOrIds,
    pattern: bool,
    ignore_case: bool,
    threads: int | None = None,
) -> HitStream:
    true_or_false("pattern", pattern)
    true_or_false("ignore_case", ignore_case)
    if not pattern and (not ignore_case or (isinstance(query, str) and not query)):
        return PhraseHits.of(reader, [query])
    if not isinstance(query, str):
        raise WrongTypeError("A pattern, or a query in any case, must be text.")
    traits, codec = reader.rules.traits, reader.members[0].codec
    tokens_of = (lambda word: codec.cuttings(word)[0]) if traits.is_prose else None
    pieces = parse(query, traits, tokens_of) if pattern else plain(query)
    return _of_pattern(reader, pieces, ignore_case, threads)


def hits_to_count(
    reader: CorpusReader,
    query: TextOrIds,
    pattern: bool,
    ignore_case: bool,
    where: Where | None,
    threads: int | None = None,
) -> HitStream:
    """As `search_for`, but the empty query counts every token."""
    if pattern or not hasattr(query, "__len__") or len(query):
        return search_for(reader, query, pattern, ignore_case, where, threads)
    return _within(_of_pattern(reader, [ONE_TOKEN], False, threads), where)


def _within(found: HitStream, where: Where | None) -> HitStream:
    return _Within(found, where) if is_given(where) else found


def _of_pattern(
    reader: CorpusReader, pieces: list[PatternPiece], any_case: bool, threads: int | None
) -> HitStream:
    each = [PatternHits(m, steps_of(m, pieces, any_case), threads) for m in reader.members]
    return HitStream(reader, each)


class _Within(HitStream):
    def __init__(self, found: HitStream, where: Where) -> None:
        self.reader, self._found, self._where = found.reader, found, conditions_of(where)
        self._selection = Selection(found.reader, self._where)

    @cached_property
    def total(self) -> int:
        total = sum(len(block.positions) for block in self.spots())
        hint_at_values(self.reader, self._where)
        return total

    def spots(self, page: range | None = None) -> Iterator[HitBlock]:
        blocks = map(self._allowed, self._found.spots())
        return blocks if page is None else on_page(blocks, page)

    def _allowed(self, block: HitBlock) -> HitBlock:
        documents, _ = documents_at(self.reader, block.positions)
        return block.some(self._selection.allows(documents))
