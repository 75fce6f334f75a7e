"""The rows of `find`."""

from ..index import Index
from ..index.queries.selection import Where
from ..index.readers.results import Hit
from ..search.find import page_of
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
) -> Rows:
    """A page of hits, and their true total."""
    asked, how = parse_query(index, query, pattern or ignore_case), (pattern, ignore_case, where)
    total, hits = page_of(index, asked, limit, offset, sort, seed, width, *how)
    columns = [*Hit._fields, "total"]
    rows = (dict(zip(columns, (*hit, total), strict=True)) for hit in hits)
    return Rows(columns, rows, {"total": total})
