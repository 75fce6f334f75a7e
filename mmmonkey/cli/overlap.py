import sys
from pathlib import Path
from typing import Any

import click

from ..answers.overlap import OverlapAnswer, Report
from ..answers.rows import Fields
from ..index import Index
from ..search.items import items_of
from ..search.overlap import OverlapSummary
from .arguments import index_argument, min_length_option, scheduler_option, threads_option
from .output import Share, clip, place_cell, print_rows, some, table_options, tell
from .reading import reading_options

SHOWN = ["item", "line", "tokens", "covered", "share", "longest", "spans", "longest span", "source"]


@click.command("overlap")
@index_argument
@click.argument("file", type=click.Path())
@min_length_option
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also write a report for the browser.",
)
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
    index, report = Index(path), Report(html, file, path) if html else None
    if report:
        report.check(index)
    items = items_of(index, file, reading, as_given=True)
    answer = OverlapAnswer(
        index,
        items,
        min_length,
        sources=sources,
        report=report,
        threads=threads,
        scheduler=scheduler,
    )
    columns, rows = answer.rows
    if style:
        print_rows(columns, rows, style)
    else:
        print_rows(SHOWN, map(_cells, rows), None)
    sys.stdout.flush()
    answer.finish()
    _tell_summary(answer.summary, answer.min_length)


def _tell_summary(summary: OverlapSummary, least: int) -> None:
    tell(
        f"{summary.share:.1%} of {some(summary.tokens, 'token')} are in a match of {least:,}"
        f" or more; of {some(summary.items, 'item')}, {summary.touched:,} matched in part or in"
        f" whole, {summary.whole:,} in whole."
    )
    if summary.short:
        tell(
            f"Under {some(least, 'token')}, an item or a field matches only whole, and may do so by"
            f" chance; of {some(summary.short, 'such item')}, {summary.short_touched:,} matched."
        )
    if summary.unknown:
        tell(
            f"The tokenizer lacks characters of {some(summary.unknown, 'item')}, and nothing"
            " matches through those; check them against an index of words."
        )


def _cells(row: Fields) -> Fields:
    longest = max(row["spans"], key=lambda span: span["end"] - span["start"], default=None)
    return {
        **row,
        "share": Share(row["share"]),
        "spans": len(row["spans"]),
        "longest span": clip(longest["text"], 40) if longest else "",
        "source": place_cell(longest["sources"][0]) if longest and longest["sources"] else "",
    }
