import re
from typing import Any

import click

from ..answers.compare import comparison, comparison_rows
from ..measures.compare import Comparison, Telling
from ..support.control_characters import escape
from .arguments import threads_option
from .flags import given
from .measuring import check_plot, plot_option, sources_argument
from .output import print_rows, table_options
from .reading import text_options


def _orders(text: str) -> list[int]:
    if not re.fullmatch(r"\s*[0-9]+(\s*,\s*[0-9]+)+\s*", text):
        raise ValueError(f"{text!r} is not a list of orders such as 2,4.")
    return list(map(int, text.split(",")))


@click.command("compare")
@sources_argument
@click.option("-n", "--order", type=int, help="Compare the texts at this order.  [default: 2]")
@click.option("--orders", type=_orders, metavar="M,N", help="Compare these orders in each text.")
@click.option("--keyness", is_flag=True, help="List what marks each of two texts; -n is then 1.")
@click.option("--top", default=10, show_default=True, metavar="K", help="Telling n-grams to show.")
@plot_option
@text_options
@threads_option
@table_options
def command(
    sources: list[list[str]],
    order: int | None,
    orders: list[int] | None,
    keyness: bool,
    top: int,
    plot: str | None,
    style: str | None,
    **options: Any,
) -> None:
    """Compare the n-grams of several texts, or two orders in one.

    With one text and no option, the orders are 2 and 4.

    \b
    Example:
      mmmonkey compare currier-a.txt currier-b.txt -n 3 --plot heat.png
      mmmonkey compare novels.mmk news.mmk --keyness --top 20
      mmmonkey compare book.mmk --orders 2,4
    """
    if plot and keyness:
        raise click.UsageError("--keyness has no plot.")
    check_plot(plot, sources)
    table = comparison(sources, order, orders, keyness=keyness, top=top, **given(options))
    if plot:
        from ..measures import plots

        plots.plot(table, plot)
    columns, rows, _ = comparison_rows(table)
    if style or keyness:
        print_rows(columns, rows, style)
        return
    print_rows([name for name in columns if name not in ("rules", "telling")], rows, None)
    for rules in dict.fromkeys(row.rules for row in table):
        print(escape(f"Text rules: {rules}"))
    for row in table:
        if isinstance(row, Comparison) and row.telling:
            print("\n" + escape(f"What most tells {row.first} from {row.second}:"))
            print_rows(Telling._fields, map(Telling._asdict, row.telling), None)
