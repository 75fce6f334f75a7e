"""The rows of `collocates`."""

from ..index import Index
from ..search.collocates import Collocate, collocates
from .queries import parse_query
from .rows import Rows, rows_of


def collocate_rows(
    index: Index,
    query: str,
    window: int = 5,
    *,
    measure: str = "log-likelihood",
    min_count: int = 1,
    top: int | None = 20,
    pattern: bool = False,
    ignore_case: bool = False,
) -> Rows:
    found = collocates(
        index,
        parse_query(index, query, pattern or ignore_case),
        window,
        measure=measure,
        min_count=min_count,
        top=top,
        pattern=pattern,
        ignore_case=ignore_case,
    )
    return rows_of(Collocate._fields, found)
