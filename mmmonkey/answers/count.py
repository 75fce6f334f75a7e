"""The rows of `count`."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ..errors import UsageError
from ..index import Index
from ..index.queries.searcher import hits_to_count
from ..index.queries.selection import Where
from ..messages import option
from ..search.count import Rate, count_by
from ..support.argument_checks import as_path
from ..support.threads import thread_count
from ..text.units import TextOrIds
from .queries import parse_query, read_queries
from .rows import Blocks, Rows

BATCH = 1 << 19


def count_rows(
    index: Index,
    queries: Iterable[TextOrIds],
    file: str | None = None,
    *,
    pattern: bool = False,
    ignore_case: bool = False,
    where: Where | None = None,
    by: str | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Blocks | Rows:
    """For the queries, and then for those in the file."""
    texts = chain(queries, () if file is None else read_queries(as_path(file)))
    if not (pattern or ignore_case or where or by is not None):
        return Blocks(["query", "count"], _blocks(index, texts, threads, scheduler))
    if scheduler is not None:
        raise UsageError("Only plain counts take " + option("scheduler") + ".")
    asked = ((text, parse_query(index, text, pattern or ignore_case)) for text in texts)
    how: dict[str, Any] = {"pattern": pattern, "ignore_case": ignore_case, "where": where}
    how["threads"] = thread_count(threads)
    if by is None:
        counts = (
            {"query": text, "count": hits_to_count(index.reader, query, **how).total}
            for text, query in asked
        )
        return Rows(["query", "count"], counts)
    rates = (
        {"query": text, **rate._asdict()}
        for text, query in asked
        for rate in count_by(index, query, by, **how)
    )
    return Rows(["query", *Rate._fields], rates)


def _blocks(
    index: Index, texts: Iterator[TextOrIds], threads: int | None, scheduler: str | None
) -> Iterator[list[list[Any]]]:
    takes_text = index.reader.rules.traits.takes_text
    while batch := list(islice(texts, BATCH)):
        parsed = batch if takes_text else [parse_query(index, text) for text in batch]
        yield [batch, index.count_many(parsed, threads, scheduler).tolist()]
