from pathlib import Path
from typing import Any

import click

from ..answers.bags import bag_rows
from ..answers.rows import Fields
from ..index import Index
from ..structure.bags.bags import METHODS
from .arguments import threads_option, words_argument
from .flags import with_options
from .output import Command, clip, print_rows, table_options


def finding_options(command: Command) -> Command:
    options = [
        click.option(
            "--count", type=int, metavar="K", help="Of bags.  [default: by held-out bits]"
        ),
        click.option("--method", type=click.Choice(METHODS), default="exchange", show_default=True),
        click.option("--seed", default=0, metavar="S", help="The same seed gives the same bags."),
    ]
    return with_options(options, command)


@click.command("bags")
@words_argument
@finding_options
@click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also write them to a plain file.",
)
@threads_option
@table_options
def command(path: list[str], style: str | None, **options: Any) -> None:
    """Find classes of words that keep the same company.

    \b
    Example:
      mmmonkey bags words.mmk --count 50 --save bags.txt
    """
    columns, rows, _ = bag_rows(Index(path), **options)
    print_rows(columns, rows if style else map(_cells, rows), style)


def _cells(row: Fields) -> Fields:
    return {**row, "words": clip(" ".join(row["words"][:80]), 76)}
