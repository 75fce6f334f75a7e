from typing import Any

import click

from ..answers.rows import rows_of
from ..index import Index
from ..structure.bags.compression import Cost, compression
from .arguments import threads_option, words_argument
from .bags import finding_options
from .models import bags_of
from .output import print_rows, table_options
from .reading import reading_options, texts_of


@click.command("compression")
@words_argument
@click.argument("file", required=False, type=click.Path())
@click.option("--bags", type=click.Path(), metavar="FILE", help="[default: find them]")
@finding_options
@click.option(
    "-n", "--max-order", default=5, show_default=True, metavar="N", help="The last row's."
)
@reading_options
@threads_option
@table_options
def command(
    path: list[str], file: str | None, bags: str | None, style: str | None, **options: Any
) -> None:
    """Compare the bits that bags and words need for held-out text.

    The text is FILE, or else a tenth of the corpus.

    \b
    Example:
      mmmonkey compression words.mmk --count 50
    """
    index = Index(path)
    own = {name: options.pop(name) for name in ("count", "method", "seed", "max_order", "threads")}
    texts = None if file is None else texts_of(index, file, options)
    listed = None if bags is None else bags_of(index, bags)
    table = compression(index, texts, bags=listed, **own)
    print_rows(*rows_of(Cost._fields, table)[:2], style)
