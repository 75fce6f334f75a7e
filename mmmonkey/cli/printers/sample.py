"""Printing samples as they are generated."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from math import inf
from typing import Any

import click

from ...generation.sample_stream import Sample
from ...index import Index
from ...terminal.console import print_text, tell
from ...terminal.rows import print_rows
from ...text.units import TextOrIds
from ...verbs.answer import Answer, Fields
from ...verbs.cells import as_text, some

NOTHING_FOLLOWS = "Nothing follows the prompt in the corpus; try a lower -n, or --model kneser-ney."
RECITES = "At this order the monkey mostly recites the corpus; try a lower -n, or --max-copy."
LOOKED_AT, MEASURED = 2000, 200  # characters, and tokens


def show(answer: Answer, style: str | None, arguments: Mapping[str, Any]) -> None:
    wants_tokens = arguments.get("length") != 0
    if style:
        print_rows(answer.columns, _remarked(answer.rows) if wants_tokens else answer.rows, style)
        return
    index, count = arguments["index"], arguments.get("count", 1)
    # In a pipe, samples that cannot span lines get one line each, and need no headings.
    has_headings = count > 1 and (sys.stdout.isatty() or _can_span_lines(index))
    for number, sample in enumerate(answer.result, 1):
        if has_headings:
            click.secho(f"--- sample {number:,} of {count:,} ---", dim=True)
        start = _print_as_written(sample, is_slow=bool(arguments.keys() & {"model", "bags"}))
        if wants_tokens and not sample.length:
            tell(NOTHING_FOLLOWS)
        if sample.longest_copy is not None:
            tell(f"The longest copied run is {some(sample.longest_copy, 'token')}.")
        if number == count and arguments.get("order") != inf and _is_recital(index, start):
            tell(RECITES)


def _print_as_written(sample: Sample, is_slow: bool) -> TextOrIds:
    """Print a sample piece by piece, and return the first piece that it generated."""
    gap = ""
    start: TextOrIds = ""
    for piece in filter(len, sample):
        print_text(gap + as_text(piece), end="")
        gap = "" if isinstance(piece, str) else " "
        if sample.length and not len(start):
            start = piece
        if is_slow or sample.length > 1000:
            sys.stdout.flush()
    print()
    return start


def _remarked(rows: Iterable[Fields]) -> Iterator[Fields]:
    for row in rows:
        if not row["length"]:
            tell(NOTHING_FOLLOWS)
        yield row


def _can_span_lines(index: Index) -> bool:
    return index.reader.rules.traits.takes_text and index.count("\n") > 0


def _is_recital(index: Index, text: TextOrIds) -> bool:
    """Return whether the text's start is just one or two long passages of the corpus."""
    if not len(text):
        return False
    lengths = index.matches(text[:LOOKED_AT]).lengths[:MEASURED]
    least = 25 if index.reader.rules.traits.is_small else 8
    return bool(len(lengths) and lengths.mean() >= max(len(lengths) / 4, least))
