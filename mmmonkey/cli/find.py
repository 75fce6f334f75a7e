import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap
from typing import Any

import click

from ..answers.find import hit_rows
from ..answers.rows import Fields
from ..index import Index
from ..index.queries.hit_stream import SORTS
from ..support.control_characters import escape
from .arguments import ignore_case_option, index_argument, pattern_option, where_option
from .flags import as_typed
from .output import (
    GAP,
    ROWS_MEASURED,
    fitted,
    metadata_cell,
    place_cell,
    print_rows,
    some,
    table_options,
    tell_after,
    terminal_width,
    width_of,
)

LEAST_CONTEXT = 12  # columns


@click.command("find")
@index_argument
@click.argument("query", type=as_typed)
@click.option("--limit", default=20, show_default=True, metavar="K", help="How many hits.")
@click.option("--all", "every", is_flag=True, help="Every hit, whatever the limit.")
@click.option("--offset", default=0, metavar="K", help="How many hits to pass over first.")
@click.option("--sort", type=click.Choice(SORTS), default="position", show_default=True)
@click.option("--seed", default=0, metavar="S", help="For --sort random.")
@click.option("--width", type=int, metavar="TOKENS", help="On each side.  [default: 8; 40 letters]")
@pattern_option
@ignore_case_option
@where_option
@table_options
def command(
    path: list[str], query: str, limit: int, every: bool, style: str | None, **options: Any
) -> None:
    """Show a query's hits in their context: a concordance.

    \b
    Example:
      mmmonkey find book.mmk "white whale" --sort right --limit 50
      mmmonkey find news.mmk "the * of" --pattern -i --where genre=sport --sort left
    """
    columns, hits, summary = hit_rows(Index(path), query, None if every else limit, **options)
    if style:
        print_rows(columns, hits, style)
    else:
        _print_in_context(hits)
    tell_after(f"{some(summary['total'], 'hit')} in all.")


def _print_in_context(hits: Iterable[Fields]) -> None:
    """With the hits one above another. A terminal's lines lose their outer ends, to fit it."""
    rows = _cells(hits)
    first = list(islice(rows, ROWS_MEASURED))
    widths = [max((width_of(row[column]) for row in first), default=0) for column in range(4)]
    places, lefts, matches, rights = widths
    if columns := terminal_width():
        room = max(columns - places - matches - len(GAP) - 1, 2 * LEAST_CONTEXT)
        lefts = min(lefts, max(room // 2, room - rights))
        rights = min(rights, room - lefts)

    def line(place: str, left: str, match: str, right: str, metadata: str) -> str:
        after = matches + rights - width_of(match)
        if columns:
            left, right = fitted(left[::-1], lefts)[::-1], fitted(right, after)
            metadata = fitted(metadata, columns - places - lefts - matches - rights - 2 * len(GAP))
        before = " " * (places - width_of(place) + max(lefts - width_of(left), 0))
        match = click.style(match, fg="red", bold=True) if columns else f"[{match}]"
        end = f"{' ' * (after - width_of(right))}{GAP}{metadata}" if metadata else ""
        return f"{place}{GAP}{before}{left}{match}{right}{end}".rstrip(" ") + "\n"

    sys.stdout.writelines(starmap(line, chain(first, rows)))


def _cells(hits: Iterable[Fields]) -> Iterator[tuple[str, ...]]:
    document, metadata = None, ""
    for hit in hits:
        if hit["document"] != document:
            document, metadata = hit["document"], escape(metadata_cell(hit["metadata"]))
        left, match, right = map(_on_one_line, (hit["left"], hit["match"], hit["right"]))
        yield escape(place_cell(hit)), left, match, right, metadata


def _on_one_line(text: str) -> str:
    """A line end or an indent would only push the words aside, unless it is all that there is."""
    if text.isprintable():
        return text
    return escape(text if text.isspace() else re.sub(r"\s+", " ", text))
