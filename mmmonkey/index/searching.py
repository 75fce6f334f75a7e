"""A search with its options: as a pattern, in any case, or in some of the documents."""

from collections.abc import Iterator
from functools import cached_property

from ..errors import WrongTypeError
from ..support.checks import is_given, true_or_false
from ..support.hints import hint_at_pattern
from ..text.patterns import ONE_TOKEN, Piece, parse, plain
from ..text.units import Query
from .contents import Contents
from .found import Found, Search, on_page
from .hints import hint_at_syntax, hint_at_values, may_be_pattern
from .occurrences import Spots
from .patterns import PatternHits
from .places import documents_at
from .selection import Selection, Where, conditions_of
from .steps import steps_of


def search_for(
    contents: Contents,
    query: Query,
    pattern: bool = False,
    ignore_case: bool = False,
    where: Where | None = None,
    threads: int | None = None,
) -> Search:
    """It gives the hints that its query and its filter deserve."""
    found = unhinted_search(contents, query, pattern, ignore_case, threads)
    if pattern:
        hint_at_syntax(str(query), found)
    elif may_be_pattern(query) and not found.total:
        hint_at_pattern()
    return _within(found, where)


def unhinted_search(
    contents: Contents, query: Query, pattern: bool, ignore_case: bool, threads: int | None = None
) -> Search:
    true_or_false("pattern", pattern)
    true_or_false("ignore_case", ignore_case)
    if not pattern and (not ignore_case or (isinstance(query, str) and not query)):
        return Found.of(contents, [query])
    if not isinstance(query, str):
        raise WrongTypeError("A pattern, or a query in any case, must be text.")
    traits, codec = contents.rules.traits, contents.members[0].codec
    tokens_of = (lambda word: codec.cuttings(word)[0]) if traits.is_prose else None
    pieces = parse(query, traits, tokens_of) if pattern else plain(query)
    return _of_pattern(contents, pieces, ignore_case, threads)


def hits_to_count(
    contents: Contents,
    query: Query,
    pattern: bool,
    ignore_case: bool,
    where: Where | None,
    threads: int | None = None,
) -> Search:
    """As `search_for`, but the empty query counts every token."""
    if pattern or not hasattr(query, "__len__") or len(query):
        return search_for(contents, query, pattern, ignore_case, where, threads)
    return _within(_of_pattern(contents, [ONE_TOKEN], False, threads), where)


def _within(found: Search, where: Where | None) -> Search:
    return _Within(found, where) if is_given(where) else found


def _of_pattern(
    contents: Contents, pieces: list[Piece], any_case: bool, threads: int | None
) -> Search:
    each = [PatternHits(m, steps_of(m, pieces, any_case), threads) for m in contents.members]
    return Search(contents, each)


class _Within(Search):
    def __init__(self, found: Search, where: Where) -> None:
        self.contents, self._found, self._where = found.contents, found, conditions_of(where)
        self._selection = Selection(found.contents, self._where)

    @cached_property
    def total(self) -> int:
        total = sum(len(block.positions) for block in self.spots())
        hint_at_values(self.contents, self._where)
        return total

    def spots(self, page: range | None = None) -> Iterator[Spots]:
        blocks = map(self._allowed, self._found.spots())
        return blocks if page is None else on_page(blocks, page)

    def _allowed(self, block: Spots) -> Spots:
        documents, _ = documents_at(self.contents, block.positions)
        return block.some(self._selection.allows(documents))
