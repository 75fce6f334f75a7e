"""The verb `entropy`."""

import re
from itertools import chain
from operator import attrgetter
from typing import Annotated, Any

from ..errors import ArgumentsError
from ..messages import option
from ..verbs.answer import Answer
from ..verbs.option import Option, order_option
from ..verbs.verb import verb
from .entropy_table import entropy_table
from .measured_text import PlotPath


def _orders(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]+)\s*(?:[-–]\s*([0-9]+)\s*)?", text)
    if not found:
        raise ValueError(f"{text!r} is not an order such as 4, or a range such as 1-12.")
    return int(found[1]), int(found[2] or found[1])


@verb("latin.txt voynich.txt -n 1-6 --equal-length --plot entropy.pdf", extends=entropy_table)
def answer(
    sources: list[Any],
    order: Annotated[
        int | tuple[int, int] | None,
        order_option(
            "One order, or for the command a range such as 1-12.",
            "1-5",
            kind=int,
            least=1,
            parse=_orders,
        )._replace(metavar="N|M-N"),
    ] = None,
    plot: PlotPath = None,
    figure: Annotated[
        str,
        Option(
            "Plot the entropy at each order, or h2 against h1.",
            choices=("orders", "h2-h1"),
            only="command",
        ),
    ] = "orders",
    **options: Any,
) -> Answer:
    """Give the entropy in bits, at one order or at a range of them."""
    if figure != "orders" and plot is None:
        raise ArgumentsError(f"{option('figure')} needs {option('plot')} FILE.")
    if order is not None:
        options["min_order"], options["max_order"] = (
            (order, order) if isinstance(order, int) else order
        )
    if plot is not None:
        from . import plots

        plots.check_plot_path(plot, list(chain(*sources)))  # before the work is done
    table = entropy_table(sources, baseline=plot is not None and figure == "orders", **options)
    if plot is not None:
        plots.plot(table, plot, figure)
    return Answer.of(table.columns(), map(attrgetter(*table.columns()), table), result=table)
