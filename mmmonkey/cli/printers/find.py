"""Printing hits in context, with the matches aligned in a column."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, starmap
from typing import Any

import click

from ...support.control_characters import escape
from ...terminal.console import fitted, terminal_width, width_of
from ...terminal.rows import print_answer
from ...terminal.table import GAP, ROWS_MEASURED
from ...verbs.answer import Answer, Fields
from ...verbs.cells import metadata_cell, place_cell

LEAST_CONTEXT = 12  # columns


def show(answer: Answer, style: str | None, arguments: Mapping[str, Any]) -> None:
    if style:
        print_answer(answer, style)
    else:
        _print_in_context(answer.rows)


def _print_in_context(hits: Iterable[Fields]) -> None:
    """Print aligned hits. On a terminal, trim the outer ends of their contexts to fit."""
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
        place = escape(place_cell(hit)) + (f"{GAP}~{hit['edits']}" if "edits" in hit else "")
        yield place, left, match, right, metadata


def _on_one_line(text: str) -> str:
    """Collapse line ends and indents into single spaces, unless the text is only white space."""
    if text.isprintable():
        return text
    return escape(text if text.isspace() else re.sub(r"\s+", " ", text))
