from typing import Any

import click

from ..answers.ngrams import ngram_rows, usual_top
from ..index import Index
from .arguments import ignore_case_option, index_argument, threads_option
from .flags import as_typed
from .output import print_rows, table_options


@click.command("ngrams")
@index_argument
@click.option("-n", "--order", type=int, help="The n of n-gram.  [default: the index's]")
@click.option("--top", type=int, metavar="K", help="How many.  [default: 20]")
@click.option(
    "--min-count", type=int, metavar="C", help="Without --top, stream all that occur this often."
)
@click.option("--like", type=as_typed, metavar="PATTERN", help="Only what fills this pattern.")
@ignore_case_option
@threads_option
@table_options
def command(path: list[str], top: int | None, style: str | None, **options: Any) -> None:
    """List the most frequent n-grams, or what fills a pattern.

    \b
    Example:
      mmmonkey ngrams book.mmk -n 3 --top 10
      mmmonkey ngrams book.mmk --like "as * as"
    """
    top = usual_top(options["min_count"]) if top is None else top
    columns, rows, _ = ngram_rows(Index(path), top=top, **options)
    print_rows(columns, rows, style)
