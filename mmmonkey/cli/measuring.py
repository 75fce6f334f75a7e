"""What the verbs that measure several texts take. Only a plot loads the code that draws."""

from itertools import chain

import click

from .arguments import IndexPaths

sources_argument = click.argument(
    "sources", metavar="INDEX|TEXT...", nargs=-1, required=True, type=IndexPaths()
)
plot_option = click.option(
    "--plot", type=click.Path(), metavar="FILE", help="Also draw a PNG, SVG or PDF."
)


def check_plot(plot: str | None, sources: list[list[str]]) -> None:
    if plot is not None:
        from ..measures.plots import check_plot_path

        check_plot_path(plot, list(chain.from_iterable(sources)))
