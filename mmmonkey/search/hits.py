"""A query's hits, each in its context."""

from collections.abc import Iterator
from typing import NamedTuple

from ..index import Index, contents_of
from ..index.found import SORTS, Search
from ..index.results import Hit
from ..index.searching import search_for
from ..index.selection import Where
from ..support.checks import checked_seed, one_of, whole_number
from ..text.units import Query
from .defaults import usual_width


class Hits(NamedTuple):
    total: int  # in the whole corpus
    hits: list[Hit]


def find(
    index: Index,
    query: Query,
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
    found = search_for(contents_of(index), query, pattern, ignore_case, where)
    hits = page_of(found, limit, offset=offset, sort=sort, seed=seed, width=width)
    return Hits(found.total, list(hits))


def page_of(
    found: Search, limit: int | None, *, offset: int, sort: str, seed: int, width: int | None
) -> Iterator[Hit]:
    one_of("sort", sort, SORTS)
    seed = checked_seed(seed)
    around = usual_width(found.contents) if width is None else whole_number("width", width, 0)
    page = range(found.total)[whole_number("offset", offset, 0) :]
    page = page[: None if limit is None else whole_number("limit", limit, 0)]
    return found.hits(page, around, sort, seed)
