from typing import Any

import click

from ..answers.count import count_rows
from ..answers.rows import Blocks, Fields
from ..index import Index
from .arguments import (
    ignore_case_option,
    index_argument,
    pattern_option,
    scheduler_option,
    threads_option,
    where_option,
)
from .blocks import print_blocks
from .flags import as_typed
from .output import print_rows, table_options


@click.command("count")
@index_argument
@click.argument("queries", metavar="QUERY...", nargs=-1, type=as_typed)
@click.option(
    "--from", "file", type=click.Path(), metavar="FILE", help="Queries, one a line; - for stdin."
)
@pattern_option
@ignore_case_option
@where_option
@click.option("--by", type=as_typed, metavar="FIELD", help="A row for each value, with its rate.")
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
      mmmonkey count news.mmk "the * of" --pattern -i --where year=1961 --by genre
    """
    if not queries and file is None:
        raise click.UsageError("Give a QUERY, or --from FILE.")
    answer = count_rows(Index(path), queries, file, **options)
    if isinstance(answer, Blocks):
        print_blocks(answer, style)
    else:
        rows = answer.rows if style else map(_with_none_named, answer.rows)
        print_rows(answer.columns, rows, style)


def _with_none_named(row: Fields) -> Fields:
    """A year is no quantity, so a value is shown as it is written."""
    if "value" not in row:
        return row
    return {**row, "value": "(none)" if row["value"] is None else str(row["value"])}
