"""The verb `compare`, which compares texts, or orders within a text, or lists keywords."""

import re
from itertools import chain
from typing import Annotated, Any

from ..errors import ArgumentsError, UsageError
from ..messages import option
from ..support.table import Table
from ..verbs.answer import Answer
from ..verbs.option import HIGHEST_ORDER, Option
from ..verbs.verb import verb
from .comparisons import ORDER, Comparison, Telling, compare, compare_orders
from .keyness import Keyword
from .keyness import keyness as keywords
from .measured_text import PlotPath


def _orders(text: str) -> list[int]:
    if not re.fullmatch(r"\s*[0-9]+(\s*,\s*[0-9]+)+\s*", text):
        raise ValueError(f"{text!r} is not a list of orders such as 2,4.")
    return list(map(int, text.split(",")))


@verb(
    "currier-a.txt currier-b.txt -n 3 --plot heat.png",
    "novels.mmk news.mmk --keyness --top 20",
    "book.mmk --orders 2,4",
    extends=compare,
)
def answer(
    sources: list[Any],
    order: Annotated[int | None, ORDER._replace(usual="2; 1 for keyness")] = None,
    orders: Annotated[
        list[int] | None,
        Option(
            "Compare these orders within each text.",
            "M,N",
            list[int],
            least=1,
            parse=_orders,
            limit=HIGHEST_ORDER,
        ),
    ] = None,
    keyness: Annotated[bool, Option("List the keywords of each of two texts.")] = False,
    plot: PlotPath = None,
    **options: Any,
) -> Answer:
    """Compare the n-grams of several texts, or two orders in one text.

    With one text and no option, it compares the orders 2 and 4.
    """
    if plot is not None:
        from . import plots

        if keyness:
            raise ArgumentsError(f"{option('keyness', True)} has no plot.")
        plots.check_plot_path(plot, list(chain(*sources)))  # before the work is done
    table = _comparison(sources, order, orders, keyness, options)
    if plot is not None:
        plots.plot(table, plot)
    rows = (
        [*row[:-1], list(map(Telling._asdict, row.telling))] if isinstance(row, Comparison) else row
        for row in table
    )
    return Answer.of(table[0]._fields if table else Keyword._fields, rows, result=table)


def _comparison(
    sources: list[Any],
    order: int | None,
    orders: list[int] | None,
    keyness: bool,
    options: dict[str, Any],
) -> Table[Any]:
    if orders and order is not None:
        raise UsageError(
            f"{option('order')} compares texts and {option('orders')} compares orders;"
            " give one of them."
        )
    if order is not None:
        options["order"] = order
    if keyness:
        if orders or len(sources) != 2:
            raise UsageError(f"{option('keyness', True)} compares two texts, at one order.")
        return keywords(sources[0], sources[1], **options)
    if orders or (len(sources) == 1 and order is None):
        options.pop("top", None)
        return compare_orders(sources, *filter(None, [orders]), **options)
    return compare(sources, **options)
