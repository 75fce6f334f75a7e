import click

from ..answers.next import next_rows
from ..index import Index
from .arguments import index_argument
from .flags import as_typed
from .output import print_rows, table_options, tell, with_end_named


@click.command("next")
@index_argument
@click.argument("context", type=as_typed)
@click.option("--top", type=click.IntRange(0), metavar="K", help="How many.  [default: all]")
@table_options
def command(path: list[str], context: str, top: int | None, style: str | None) -> None:
    """List the tokens that follow a context, most frequent first.

    \b
    Example:
      mmmonkey next book.mmk "the whal" --top 5
    """
    columns, rows, summary = next_rows(Index(path), context, top)
    if not summary["total"]:
        tell("The corpus does not have that context.")
    print_rows(columns, rows if style else map(with_end_named, rows), style)
