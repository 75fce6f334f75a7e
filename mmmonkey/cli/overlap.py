import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from ..corpus.units import Query
from ..errors import InputError
from ..index import Index
from ..search.items import read_items
from ..search.overlap import Overlap, OverlapSummary, overlap
from ..search.repeats import usual_length
from ..search.report import check_report_path, write_report
from .arguments import (
    index_argument,
    min_length_option,
    reading_options,
    scheduler_option,
    threads_option,
)
from .output import Fields, Share, clip, print_rows, some, table_options, tell

COLUMNS = ["item", "tokens", "covered", "share", "longest", "spans"]


@click.command("overlap")
@index_argument
@click.argument("file", type=click.Path())
@min_length_option
@click.option("--html", type=Path, metavar="FILE", help="Also write a report for the browser.")
@click.option("--sources", default=3, show_default=True, metavar="K", help="To show of each span.")
@reading_options
@threads_option
@scheduler_option
@table_options
def command(
    path: list[str],
    file: str,
    min_length: int | None,
    html: Path | None,
    sources: int,
    threads: int | None,
    scheduler: str | None,
    style: str | None,
    **reading: Any,
) -> None:
    """Measure how much of each item of FILE the corpus holds.

    FILE is cut into documents as the index's input was, unless --documents says otherwise.

    \b
    Example:
      mmmonkey overlap train.mmk test.jsonl --field question --html report.html
    """
    index, summary, kept = Index(path), OverlapSummary(), []
    min_length = usual_length(index.contents) if min_length is None else min_length
    items: Iterable[Query] = read_items(index, file, **reading)
    if html:
        check_report_path(html)
        items = list(items)

    def rows() -> Iterator[Fields]:
        nonlocal summary
        for row in overlap(
            index, items, min_length, sources=sources, threads=threads, scheduler=scheduler
        ):
            summary = summary.including(row)
            kept.extend([row] if html else [])
            yield _fields(row) if style else _cells(row)
        if not summary.items:
            raise InputError(f"{file} is empty: there is not one item in it.")

    print_rows(COLUMNS if style else [*COLUMNS, "longest span", "source"], rows(), style)
    sys.stdout.flush()
    if html:
        names = Path(file).name, ", ".join(Path(name).name for name in path)
        write_report(
            index,
            items,
            kept,
            html,
            f"{names[0]} in {names[1]}: matches of {min_length:,} tokens or more",
        )
    tell(
        f"{summary.share:.1%} of {some(summary.tokens, 'token')} are in a match of {min_length:,}"
        f" or more; of {some(summary.items, 'item')}, {summary.touched:,} matched in part or in"
        f" whole, {summary.whole:,} in whole."
    )


def _fields(row: Overlap) -> Fields:
    spans = [
        span._asdict() | {"sources": [hit._asdict() for hit in span.sources]} for span in row.spans
    ]
    return row._asdict() | {"spans": spans}


def _cells(row: Overlap) -> Fields:
    longest = max(row.spans, key=lambda span: span.end - span.start, default=None)
    return row._asdict() | {
        "share": Share(row.share),
        "spans": len(row.spans),
        "longest span": clip(longest.text, 40) if longest else "",
        "source": "".join(f"{hit.source}:{hit.line}" for hit in longest.sources[:1])
        if longest
        else "",
    }
