"""A query's hits, each in its context."""

from collections.abc import Iterator
from typing import NamedTuple

from ..index import Index, reader_of
from ..index.queries.hit_stream import SORTS
from ..index.queries.misses import hint_at_miss
from ..index.queries.searcher import search_for
from ..index.queries.selection import Where, conditions_of
from ..index.readers.results import Hit
from ..support.argument_checks import checked_seed, is_given, one_of, whole_number
from ..text.units import TextOrIds
from .defaults import usual_width


class Hits(NamedTuple):
    total: int  # in the whole corpus
    hits: list[Hit]


def find(
    index: Index,
    query: TextOrIds,
    limit: int | None = 20,
    *,
    offset: int = 0,
    sort: str = "position",
    seed: int = 0,
    width: int | None = None,
    pattern: bool = False,
    ignore_case: bool = False,
    where: Where | None = None,
) -> Hits:
    """The true total, and `limit` hits from `offset` on, with `width` tokens on each side.

    `sort` is by "position", by the text to the "left" or the "right", or "random" for a sample
    without replacement. In each order, pages follow one another and miss nothing.
    """
    how = pattern, ignore_case, where
    total, hits = page_of(index, query, limit, offset, sort, seed, width, *how)
    return Hits(total, list(hits))


def page_of(
    index: Index,
    query: TextOrIds,
    limit: int | None,
    offset: int,
    sort: str,
    seed: int,
    width: int | None,
    pattern: bool,
    ignore_case: bool,
    where: Where | None,
) -> tuple[int, Iterator[Hit]]:
    """As `find`, with hits that are made as they are read."""
    reader, where = reader_of(index), conditions_of(where) if is_given(where) else None
    found = search_for(reader, query, pattern, ignore_case, where)
    one_of("sort", sort, SORTS)
    seed = checked_seed(seed)
    around = usual_width(reader) if width is None else whole_number("width", width, 0)
    page = range(found.total)[whole_number("offset", offset, 0) :]
    page = page[: None if limit is None else whole_number("limit", limit, 0)]
    if not found.total:
        hint_at_miss(reader, query, pattern, ignore_case, where)
    return found.total, found.hits(page, around, sort, seed)
