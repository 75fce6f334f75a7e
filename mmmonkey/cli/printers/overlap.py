"""Printing a line for each test item, and then the summaries and the verdict."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from ...contamination.evidence import remarks_on_doubts
from ...contamination.overlap import file_rows, kept_columns
from ...contamination.overlap_spans import OverlapSummary
from ...support.strict_json import strict_json
from ...terminal.console import tell
from ...terminal.rows import print_answer, print_for_people, print_rows
from ...verbs.answer import Answer, Fields
from ...verbs.cells import Share, clip, place_cell, some

FIGURES = ["verdict", "similarity", "tokens", "covered", "share", "longest", "spans"]
LEAKED = 3  # the exit status when the threshold is exceeded; 1 and 2 are for errors


def show(answer: Answer, style: str | None, arguments: Mapping[str, Any]) -> int:
    """Return the exit status."""
    (auditor, files), is_summary = answer.result, arguments.get("summary")
    if style or is_summary:
        print_answer(answer, style)
    else:
        kept = kept_columns(arguments.get("keep", ()))
        shown = ["file"] if files > 1 else []
        shown += ["item", "line", *kept, *FIGURES]
        shown += ["fields"] if len(arguments.get("field", ())) > 1 else []
        shown += ["match", "source"]
        print_rows(shown, (_cells(row, kept, "sources" in arguments) for row in answer.rows), None)
    sys.stdout.flush()
    auditor.finish()
    if len(auditor.tally.files) > 1 and not is_summary:
        print_for_people(file_rows(auditor), sys.stderr)
    _tell_summary(auditor.tally.total.overlap, auditor.min_length)
    total = auditor.tally.total
    tell(f"{total.leaked:,} of {some(total.overlap.items, 'item')} leaked.")
    for remark in remarks_on_doubts(auditor.tally.reasons):
        tell(remark)
    for name in auditor.failed:
        file = auditor.tally.files[name]
        tell(
            f"Failed: {file.leaked:,} of {some(file.overlap.items, 'item')} of {name} leaked,"
            f" which is above {auditor.threshold:.4g}."
        )
    return LEAKED if auditor.failed else 0


def _tell_summary(summary: OverlapSummary, least: int) -> None:
    tell(
        f"{summary.share:.1%} of {some(summary.tokens, 'token')} are in a match of {least:,}"
        f" or more; of {some(summary.items, 'item')}, {summary.touched:,} matched in part or in"
        f" whole, {summary.whole:,} in whole."
    )
    if summary.unknown:
        tell(
            f"The tokenizer lacks characters of {some(summary.unknown, 'item')}, and nothing"
            " matches through those; check them against an index of words."
        )


def _cells(row: Fields, kept: Iterable[str], lists_all: bool) -> Fields:
    longest = max(row["spans"], key=lambda span: span["end"] - span["start"], default=None)
    closest = row["closest"] if row["leaked"] or not longest else None
    hits = [closest] if closest else longest["sources"][:1] if longest else []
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
        "verdict": f"leak ({row['reason']})" if row["leaked"] else row["reason"] or "",
        "similarity": "" if row["similarity"] is None else Share(row["similarity"]),
        "match": clip(closest["match"] if closest else longest["text"] if longest else "", 40),
        "source": ", ".join(dict.fromkeys(map(place_cell, hits))),
    }


def _own_cell(value: object) -> str:
    return (
        "" if value is None else clip(value if isinstance(value, str) else strict_json(value), 40)
    )
