import shlex
from typing import Any

import click

from ..index import Index
from ..index.readers.results import Row
from .arguments import index_argument
from .opening import given_paths, sharing
from .output import print_rows, table_options


@click.command("concordance")
@index_argument
@click.argument("words", nargs=-1, metavar="")
@click.option("--start", default=1, metavar="ROW", help="The first row to show, from 1.")
@click.option("--limit", type=int, metavar="K", help="How many rows.  [default: all]")
@click.option("-n", "--order", type=int, help="Of the signed column, for a text.  [default: 5]")
@table_options
@sharing("order")
def command(
    path: list[str], words: tuple[str, ...], order: int | None, style: str | None, **rows: Any
) -> None:
    """List the sorted suffixes with their signed counts.

    For a word in its contexts, use `find`.

    \b
    Example:
      mmmonkey concordance book.mmk --start 1000 --limit 20
    """
    if words:
        better = shlex.join(["mmmonkey", "find", ",".join(given_paths()), " ".join(words)])
        raise click.UsageError(f"For a word in its contexts, use `{better}`.")
    if order not in (None, (index := Index(path)).info.order):
        raise click.UsageError(f"The index has the order {index.info.order}; -n is for a text.")
    print_rows(Row._fields, map(Row._asdict, index.concordance(**rows)), style)
