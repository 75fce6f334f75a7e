import click

from ..index import Index
from ..models.arpa import HIGHEST_STOCK_ORDER, escaped_words, export
from .arguments import sentences_argument, threads_option
from .output import some, tell


@click.command("export")
@sentences_argument
@click.argument("target", metavar="MODEL.arpa", type=click.Path())
@click.option("-n", "--order", type=int, help="The n of n-gram.  [default: the index's]")
@threads_option
def command(path: list[str], target: str, order: int | None, threads: int | None) -> None:
    """Write the Kneser-Ney model as an ARPA file.

    \b
    Example:
      mmmonkey export train.mmk model.arpa -n 5
    """
    index = Index(path)
    counts = export(index, target, order, threads=threads)
    tell(f"Wrote {target}: {some(sum(counts), 'n-gram')}.")
    if len(counts) > HIGHEST_STOCK_ORDER:
        tell(f"Stock decoders stop at order {HIGHEST_STOCK_ORDER} or below; this is {len(counts)}.")
    for word in escaped_words(index):
        tell(f"The corpus's own word {word} is spelled \\{word} there.")
