import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from ..answers.overlap import file_rows, item_rows, kept_columns
from ..answers.rows import Fields, as_json
from ..contamination.audit import Auditor, Report
from ..contamination.overlap_spans import OverlapSummary
from ..index import Index
from ..items import TestFiles
from ..messages import option
from .arguments import index_argument, min_length_option, scheduler_option, threads_option
from .flags import as_typed, given
from .output import Share, clip, place_cell, print_rows, print_table, some, table_options, tell
from .reading import reading_options

FIGURES = ["tokens", "covered", "share", "longest", "spans"]
LEAKED = 3  # the exit status past the threshold; 1 and 2 are for errors


def _count_or_all(text: str) -> int | str:
    if text != "all" and not text.removeprefix("-").isdecimal():
        raise click.BadParameter(f"{text!r} is neither a number nor all.")
    return text if text == "all" else int(text)


@click.command("overlap")
@index_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path())
@min_length_option
@click.option(
    "--keep",
    multiple=True,
    type=as_typed,
    metavar="PATH",
    help="One of the items' own fields to show, such as id; may be repeated.",
)
@click.option("--only-matches", is_flag=True, help="List only the items that match.")
@click.option(
    "--sources",
    type=_count_or_all,
    default="3",
    show_default=True,
    metavar="K|all",
    help="To show of each span.",
)
@click.option("--summary", is_flag=True, help="Print a row for each file, and none for items.")
@click.option(
    "--fail-above",
    type=float,
    metavar="SHARE",
    help=f"Exit with status {LEAKED} if more of any file's items have leaked; 0 allows none.",
)
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also write a report for the browser.",
)
@reading_options
@threads_option
@scheduler_option
@table_options
def command(
    path: list[str],
    files: tuple[str, ...],
    min_length: int | None,
    keep: tuple[str, ...],
    only_matches: bool,
    sources: int | str,
    summary: bool,
    fail_above: float | None,
    html: Path | None,
    threads: int | None,
    scheduler: str | None,
    style: str | None,
    **reading: Any,
) -> None:
    """Measure how much of each item of each FILE the corpus holds.

    A FILE may be a folder. It is cut into documents as the index's input was, unless
    --documents says otherwise.

    \b
    Example:
      mmmonkey overlap train.mmk tests/ --field question --keep id --html report.html
    """
    of_items = {"keep": keep, "only_matches": only_matches} | ({} if html else {"sources": sources})
    if summary and (ignored := given(of_items)):
        flag = option(min(ignored)).in_flags
        raise click.UsageError(f"{flag} cannot go with --summary, which lists no items.")
    index = Index(path)
    tests = TestFiles(index, files, reading)
    auditor = Auditor(
        index,
        tests.items(),
        min_length,
        sources=sources if isinstance(sources, int) else None,
        only_matches=only_matches,
        fail_above=fail_above,
        report=Report(html, list(files)) if html else None,
        threads=threads,
        scheduler=scheduler,
    )
    columns, rows, _ = file_rows(auditor) if summary else item_rows(auditor, keep)
    if style:
        print_rows(columns, rows, style)
    elif summary:
        print_rows(columns, map(_with_shares, rows), None)
    else:
        kept, lists_all = kept_columns(keep), bool(given({"sources": sources}))
        shown = ["file"] if tests.count > 1 else []
        shown += ["item", "line", *kept, *FIGURES]
        shown += ["fields"] if len(reading["field"]) > 1 else []
        shown += ["longest span", "source"]
        print_rows(shown, (_cells(row, kept, lists_all) for row in rows), None)
    sys.stdout.flush()
    auditor.finish()
    if len(auditor.tally.files) > 1 and not summary:
        columns, rows, _ = file_rows(auditor)
        print_table(columns, (list(_with_shares(row).values()) for row in rows), sys.stderr)
    _tell_summary(auditor.tally.total.overlap, auditor.min_length)
    for name in auditor.failed:
        file = auditor.tally.files[name]
        tell(
            f"Failed: {file.leaked:,} of {some(file.overlap.items, 'item')} of {name} leaked,"
            f" which is above {fail_above:.4g}."
        )
    if auditor.failed:
        sys.exit(LEAKED)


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


def _with_shares(row: Fields) -> Fields:
    return {**row, "share": Share(row["share"]), "leaked_share": Share(row["leaked_share"])}


def _cells(row: Fields, kept: Iterable[str], lists_all: bool) -> Fields:
    longest = max(row["spans"], key=lambda span: span["end"] - span["start"], default=None)
    hits = longest["sources"][:1] if longest else []
    if lists_all:
        hits = [hit for span in row["spans"] for hit in span["sources"]]
        shown = {hit["document"] for hit in hits}
        hits += [hit for hit in row.get("documents", ()) if hit["document"] not in shown]
    return {
        **row,
        **{name: _own_cell(row[name]) for name in kept},
        "share": Share(row["share"]),
        "spans": len(row["spans"]),
        "fields": ", ".join(row["fields"]),
        "longest span": clip(longest["text"], 40) if longest else "",
        "source": ", ".join(dict.fromkeys(map(place_cell, hits))),
    }


def _own_cell(value: object) -> str:
    return "" if value is None else clip(value if isinstance(value, str) else as_json(value), 40)
