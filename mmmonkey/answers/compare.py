"""The rows of `compare`."""

from collections.abc import Sequence
from typing import Any, Unpack

from ..building.options import IndexingOptions
from ..errors import UsageError
from ..measures import keyness as marking
from ..measures.compare import Comparison, OrderComparison, Telling, compare, compare_orders
from ..measures.measured_text import TextSource
from ..messages import option
from ..support.table import Table
from .rows import Fields, Rows


def comparison(
    sources: Sequence[TextSource],
    order: int | None = None,
    orders: Sequence[int] | None = None,
    *,
    keyness: bool = False,
    top: int = 10,
    threads: int | None = None,
    **options: Unpack[IndexingOptions],
) -> Table[Any]:
    """Of orders, if they are given or there is one text and no `order`; or else of the texts."""
    if orders and order is not None:
        both = option("order") + " compares texts and " + option("orders")
        raise UsageError(both + " compares orders; give one of them.")
    if keyness:
        if orders or len(sources) != 2:
            raise UsageError(option("keyness", True) + " compares two texts, at one order.")
        order = 1 if order is None else order
        return marking.keyness(sources[0], sources[1], order, top=top, threads=threads, **options)
    if orders or (len(sources) == 1 and order is None):
        return compare_orders(sources, orders or (2, 4), threads=threads, **options)
    return compare(sources, 2 if order is None else order, top=top, threads=threads, **options)


def comparison_rows(table: Table[Any]) -> Rows:
    return Rows(table[0]._fields if table else marking.Keyword._fields, map(_row, table))


def _row(row: Comparison | OrderComparison | marking.Keyword) -> Fields:
    if not isinstance(row, Comparison):
        return row._asdict()
    return row._asdict() | {"telling": list(map(Telling._asdict, row.telling))}
