import json
import sys

import click

from ..index import Index
from ..search.documents import find_documents
from .arguments import as_query, index_argument
from .output import Fields, clip, print_rows, some, table_options, tell


@click.command("documents")
@index_argument
@click.argument("all_of", metavar="[QUERY]...", nargs=-1)
@click.option(
    "--any-of", multiple=True, metavar="QUERY", help="One of these too; give it for each."
)
@click.option("--none-of", multiple=True, metavar="QUERY", help="Not this; give it for each.")
@click.option("--within", type=int, metavar="K", help="The hits start at most K tokens apart.")
@click.option("--limit", type=click.IntRange(0), metavar="K", help="How many.  [default: all]")
@click.option("--count", is_flag=True, help="Print only how many there are.")
@table_options
def command(
    path: list[str],
    within: int | None,
    limit: int | None,
    count: bool,
    style: str | None,
    **clauses: tuple[str, ...],
) -> None:
    """List the documents that hold all of the queries.

    \b
    Example:
      mmmonkey documents papers.mmk whale harpoon --none-of dolphin --within 20
    """
    index = Index(path)
    queries = {name: [as_query(index, text) for text in texts] for name, texts in clauses.items()}
    numbers = find_documents(index, within=within, **queries)
    if count:
        print_rows(["documents"], [{"documents": len(numbers)}], style)
        return

    def row(number: int) -> Fields:
        source, line, metadata = index.origin(number)
        shown = (
            metadata if style else clip(json.dumps(metadata, ensure_ascii=False)) * bool(metadata)
        )
        return {"document": number, "source": source, "line": line, "metadata": shown}

    print_rows(
        ["document", "source", "line", "metadata"], map(row, map(int, numbers[:limit])), style
    )
    sys.stdout.flush()
    tell(f"{some(len(numbers), 'document')} in all.")
