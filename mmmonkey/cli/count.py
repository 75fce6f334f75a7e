from typing import Any

import click

from ..answers.count import count_rows
from ..index import Index
from .arguments import as_typed, index_argument, scheduler_option, threads_option
from .blocks import print_blocks
from .output import table_options


@click.command("count")
@index_argument
@click.argument("queries", metavar="QUERY...", nargs=-1, type=as_typed)
@click.option(
    "--from", "file", type=click.Path(), metavar="FILE", help="Queries, one a line; - for stdin."
)
@threads_option
@scheduler_option
@table_options
def command(
    path: list[str], queries: tuple[str, ...], file: str | None, style: str | None, **options: Any
) -> None:
    """Count how often each query occurs.

    \b
    Example:
      mmmonkey count book.mmk "white whale" "the sea"
    """
    if not queries and file is None:
        raise click.UsageError("Give a QUERY, or --from FILE.")
    print_blocks(count_rows(Index(path), queries, file, **options), style)
