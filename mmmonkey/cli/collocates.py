from typing import Any

import click

from ..answers.collocates import collocate_rows
from ..index import Index
from ..search.collocates import MEASURES
from .arguments import ignore_case_option, pattern_option, words_argument
from .flags import as_typed
from .output import print_rows, table_options


@click.command("collocates")
@words_argument
@click.argument("query", type=as_typed)
@click.option("--window", default=5, show_default=True, metavar="K", help="Tokens on each side.")
@click.option(
    "--measure", default=MEASURES[0], show_default=True, metavar="M", help=", ".join(MEASURES) + "."
)
@click.option("--min-count", default=1, metavar="C", help="Only those that are near this often.")
@click.option("--top", default=20, show_default=True, metavar="K", help="How many.")
@pattern_option
@ignore_case_option
@table_options
def command(path: list[str], style: str | None, **options: Any) -> None:
    """List the tokens that keep a query company.

    \b
    Example:
      mmmonkey collocates book.mmk whale --window 4 --measure logdice
    """
    columns, rows, _ = collocate_rows(Index(path), **options)
    print_rows(columns, rows, style)
