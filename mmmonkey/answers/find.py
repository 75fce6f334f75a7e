"""The rows of `find`."""

from ..index import Index
from ..index.results import Hit
from ..index.searching import search_for
from ..index.selection import Where
from ..search.hits import page_of
from .queries import parse_query
from .rows import Rows


def hit_rows(
    index: Index,
    query: str,
    limit: int | None = 20,
    *,
    offset: int = 0,
    sort: str = "position",
    seed: int = 0,
    width: int | None = None,
    pattern: bool = False,
    ignore_case: bool = False,
    where: Where | None = None,
) -> tuple[int, Rows]:
    """The true total, and a page of hits."""
    asked = parse_query(index, query, pattern or ignore_case)
    found = search_for(index.contents, asked, pattern, ignore_case, where)
    hits = page_of(found, limit, offset=offset, sort=sort, seed=seed, width=width)
    total, columns = found.total, [*Hit._fields, "total"]
    return total, Rows(columns, (dict(zip(columns, (*hit, total), strict=True)) for hit in hits))
