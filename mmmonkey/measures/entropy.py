"""The verb `entropy`."""

from itertools import chain
from operator import attrgetter
from typing import Annotated, Any

from ..errors import ArgumentsError
from ..messages import option
from ..verbs.answer import Answer
from ..verbs.option import Option
from ..verbs.verb import verb
from .entropy_table import entropy_table
from .measured_text import PlotPath
from .order_range import order_range, ranged_option


@verb("latin.txt voynich.txt -n 1-6 --equal-length --plot entropy.pdf", extends=entropy_table)
def answer(
    sources: list[Any],
    order: Annotated[int | tuple[int, int] | None, ranged_option("1-5")] = None,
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
    options |= order_range(order)
    if plot is not None:
        from . import plots

        plots.check_plot_path(plot, list(chain(*sources)))  # before the work is done
    table = entropy_table(sources, baseline=plot is not None and figure == "orders", **options)
    if plot is not None:
        plots.plot(table, plot, figure)
    return Answer.of(table.columns(), map(attrgetter(*table.columns()), table), result=table)
