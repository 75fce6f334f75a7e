import click

from ..index import Index
from ..search.ngrams import ngrams
from .arguments import index_argument, threads_option
from .output import as_text, print_rows, table_options


@click.command("ngrams")
@index_argument
@click.option("-n", "--order", type=int, help="The n of n-gram.  [default: the index's]")
@click.option("--top", type=int, metavar="K", help="How many.  [default: 20]")
@click.option(
    "--min-count", type=int, metavar="C", help="Without --top, stream all that occur this often."
)
@threads_option
@table_options
def command(
    path: list[str],
    order: int | None,
    top: int | None,
    min_count: int | None,
    threads: int | None,
    style: str | None,
) -> None:
    """List the most frequent n-grams, or stream them alphabetically.

    \b
    Example:
      mmmonkey ngrams book.mmk -n 3 --top 10
    """
    index = Index(path)
    found = ngrams(
        index,
        index.contents.order if order is None else order,
        20 if top is None and min_count is None else top,
        min_count=1 if min_count is None else min_count,
        threads=threads,
    )
    print_rows(["count", "text"], ({"count": n, "text": as_text(text)} for text, n in found), style)
