import click
import numpy as np

from ..index import Index
from .arguments import as_query, index_argument
from .output import print_rows, table_options, tell


@click.command("next")
@index_argument
@click.argument("context")
@click.option("--top", type=click.IntRange(0), metavar="K", help="How many.  [default: all]")
@table_options
def command(path: list[str], context: str, top: int | None, style: str | None) -> None:
    """List the tokens that follow a context, most frequent first.

    \b
    Example:
      mmmonkey next book.mmk "the whal" --top 5
    """
    index = Index(path)
    tokens, counts, ends = index.next(as_query(index, context))
    listed = tokens.tolist() if isinstance(tokens, np.ndarray) else tokens
    pairs: list[tuple[object, int]] = list(zip(listed, counts.tolist(), strict=True))
    if ends:
        pairs.insert(int((counts >= ends).sum()), (None if style else "(end of document)", ends))
    total = int(counts.sum()) + ends
    if not total:
        tell("The corpus does not have that context.")
    rows = ({"token": token, "count": n, "probability": n / total} for token, n in pairs[:top])
    print_rows(["token", "count", "probability"], rows, style)
