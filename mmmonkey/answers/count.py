"""The rows of `count`."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ..index import Index
from .queries import parse_query, read_queries
from .rows import Blocks

BATCH = 1 << 19


def count_rows(
    index: Index,
    queries: Iterable[str],
    file: str | None = None,
    *,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Blocks:
    """For the queries, and then for those in the file."""
    texts = chain(queries, read_queries(file) if file else ())
    takes_text = index.contents.rules.traits.takes_text

    def blocks() -> Iterator[list[list[Any]]]:
        while batch := list(islice(texts, BATCH)):
            parsed = batch if takes_text else [parse_query(index, text) for text in batch]
            yield [batch, index.count_many(parsed, threads, scheduler).tolist()]

    return Blocks(["query", "count"], blocks())
