from typing import Any

import click

from ..answers.documents import document_rows
from ..answers.rows import Fields
from ..index import Index
from .arguments import index_argument
from .flags import as_typed
from .output import metadata_cell, print_rows, some, table_options, tell_after


@click.command("documents")
@index_argument
@click.argument("all_of", metavar="[QUERY]...", nargs=-1, type=as_typed)
@click.option(
    "--any-of",
    type=as_typed,
    multiple=True,
    metavar="QUERY",
    help="One of these too; give it for each.",
)
@click.option(
    "--none-of", type=as_typed, multiple=True, metavar="QUERY", help="Not this; give it for each."
)
@click.option("--within", type=int, metavar="K", help="The hits start at most K tokens apart.")
@click.option("--limit", type=click.IntRange(0), metavar="K", help="How many.  [default: all]")
@click.option("--count", is_flag=True, help="Print only how many there are.")
@table_options
def command(path: list[str], count: bool, style: str | None, **options: Any) -> None:
    """List the documents that hold all of the queries.

    \b
    Example:
      mmmonkey documents papers.mmk whale harpoon --none-of dolphin --within 20
    """
    columns, rows, summary = document_rows(Index(path), count=count, **options)
    print_rows(columns, rows if style or count else map(_cells, rows), style)
    if not count:
        tell_after(f"{some(summary['total'], 'document')} in all.")


def _cells(row: Fields) -> Fields:
    return {**row, "metadata": metadata_cell(row["metadata"])}
