from typing import Any

import click

from ..answers.repeats import repeat_rows
from ..answers.rows import Fields
from ..index import Index
from ..search.repeats import SORTS
from .arguments import index_argument, min_length_option, threads_option
from .output import Share, clip, place_cell, print_rows, table_options, tell_after

SHOWN = 256  # tokens; more than fill a table's cell


@click.command("repeats")
@index_argument
@min_length_option
@click.option("--top", default=20, show_default=True, metavar="K", help="How many passages.")
@click.option("--sort", type=click.Choice(SORTS), default="length", show_default=True)
@click.option("--places", default=3, show_default=True, metavar="K", help="To show of each.")
@threads_option
@table_options
def command(path: list[str], style: str | None, **options: Any) -> None:
    """List the longest or the most frequent repeated passages.

    \b
    Example:
      mmmonkey repeats crawl.mmk --min-length 50 --sort count
    """
    columns, rows, found = repeat_rows(Index(path), shown=None if style else SHOWN, **options)
    print_rows(columns, rows if style else map(_cells, rows), style)
    share, length = found["share"], found["min_length"]
    tell_after(f"{share:.2%} of the corpus is in a repeat of {length:,} tokens or more.")


def _cells(row: Fields) -> Fields:
    places = ", ".join(map(place_cell, row["places"]))
    return {**row, "text": clip(row["text"]), "share": Share(row["share"]), "places": places}
