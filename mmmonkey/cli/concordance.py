import shlex

import click

from ..index import Index
from ..index.results import Row
from .arguments import index_argument
from .opening import given_paths
from .output import print_rows, table_options


@click.command("concordance")
@index_argument
@click.argument("words", nargs=-1, metavar="")
@click.option("--start", default=1, metavar="ROW", help="The first row to show, from 1.")
@click.option("--limit", type=int, metavar="K", help="How many rows.  [default: all]")
@table_options
def command(
    path: list[str], words: tuple[str, ...], start: int, limit: int | None, style: str | None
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
    print_rows(Row._fields, map(Row._asdict, Index(path).concordance(start, limit)), style)
