import re
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

import click

from ..answers.rows import rows_of
from ..measures.entropy import TextEntropy, entropy_table
from ..statistics.ngram_entropy import UNDERSAMPLED
from ..statistics.symbol_samples import USUAL_SAMPLE
from ..support.control_characters import escape
from .arguments import scheduler_option, threads_option
from .flags import given
from .measuring import check_plot, plot_option, sources_argument
from .output import Share, print_rows, print_table, some, table_options
from .reading import text_options

SHOWN = ["order", "conditional", "block", "difference", "ngrams", "distinct", "singletons"]
ESTIMATES = ["miller_madow", "chao_shen", "held_out", "shuffled"]


def _orders(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]+)\s*(?:[-–]\s*([0-9]+)\s*)?", text)
    if not found:
        raise ValueError(f"{text!r} is not an order such as 4, or a range such as 1-12.")
    return int(found[1]), int(found[2] or found[1])


@click.command("entropy")
@sources_argument
@click.option("-n", "--order", type=_orders, default="1-5", show_default=True, metavar="N|M-N")
@click.option("--equal-length", is_flag=True, help="Cut every text to the length of the shortest.")
@click.option("--estimate", is_flag=True, help="Add estimates for the language behind the text.")
@click.option("--seed", default=0, metavar="S", help="For the shuffled baseline.")
@click.option(
    "--sample",
    default=USUAL_SAMPLE,
    show_default=True,
    metavar="TOKENS",
    help="To shuffle and hold out from.",
)
@plot_option
@click.option(
    "--figure",
    type=click.Choice(["orders", "h2-h1"]),
    default="orders",
    show_default=True,
    help="What to plot.",
)
@text_options
@threads_option
@scheduler_option
@table_options
def command(
    sources: list[list[str]],
    order: tuple[int, int],
    plot: str | None,
    figure: str,
    style: str | None,
    **options: Any,
) -> None:
    """Give the entropy in bits, at one order or at a range of them.

    \b
    Example:
      mmmonkey entropy latin.txt voynich.txt -n 1-6 --equal-length --plot entropy.pdf
    """
    if figure != "orders" and not plot:
        raise click.UsageError("--figure needs --plot FILE.")
    check_plot(plot, sources)
    baseline = plot is not None and figure == "orders"
    table = entropy_table(
        sources, order[1], min_order=order[0], baseline=baseline, **given(options)
    )
    if plot:
        from ..measures import plots

        plots.plot(table, plot, figure)
    if style:
        print_rows(*rows_of(table.columns(), table)[:2], style)
        return
    columns = SHOWN + [name for name in ESTIMATES if name in table.columns()]
    for number, (_, rows) in enumerate(groupby(table, attrgetter("source"))):
        if number:
            print()
        _print_text(list(rows), columns)
    if any(row.undersampled for row in table):
        print(
            f"* Undersampled: over {UNDERSAMPLED:.0%} of the n-grams occur once, so the figure"
            " is too low to stand for the language."
        )


def _print_text(rows: Sequence[TextEntropy], columns: list[str]) -> None:
    first = rows[0]
    figures = f"{some(first.tokens, 'token')}, h0 = {first.h0:.6f}"
    if first.rate is not None:
        figures += f", rate from match lengths = {first.rate:.6f}"
    print(escape(f"{first.source}: {figures}"))
    print(escape(f"Text rules: {first.rules}"))
    cells = attrgetter(*columns)
    print_table(
        [*columns, "share", ""],
        (
            [*cells(row), Share(row.singleton_share), "*" if row.undersampled else ""]
            for row in rows
        ),
    )
    if first.sample_tokens not in (None, first.tokens):
        print(f"Only the first {first.sample_tokens:,} tokens were shuffled or held out from.")
