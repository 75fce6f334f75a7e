import click

from ..answers.rows import as_text
from ..index import Index
from ..structure.bags.upwrite import downwrite
from .arguments import words_argument
from .flags import as_typed
from .models import bags_of
from .output import print_text


@click.command("downwrite")
@words_argument
@click.argument("bags", type=click.Path())
@click.argument("text", type=as_typed)
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same words.")
def command(path: list[str], bags: str, text: str, seed: int | None) -> None:
    """Draw a word from each of the bags that TEXT names.

    \b
    Example:
      mmmonkey downwrite words.mmk bags.txt "B3 B7 B1 B2"
    """
    index = Index(path)
    print_text(as_text(downwrite(index, bags_of(index, bags), text, seed=seed)))
