"""Printing rows as a table, JSON Lines or CSV. Text from a corpus always stays text."""

import csv
import json
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple, TextIO, TypeVar

import click

from ..answers.rows import Fields, Rows, as_json, json_line
from ..support.control_characters import escape

Command = TypeVar("Command", bound=Callable[..., Any])

FORMULA = re.compile("\\s*[-=+@－＝＋＠]|[\t\r\n]")
ROWS_MEASURED = 1000
NARROWEST = 16  # that a column of text is cut to
GAP = "  "  # between columns


class Share(float):
    """Shown in a table as a percentage."""


def json_option(command: Command) -> Command:
    text = "Print a JSON object a line, at full precision."
    return click.option("--json", "style", flag_value="json", help=text)(command)


def table_options(command: Command) -> Command:
    text = "Print CSV that is safe to open in a spreadsheet."
    return json_option(click.option("--csv", "style", flag_value="csv", help=text)(command))


def tell(message: str) -> None:
    print(escape(message), file=sys.stderr, flush=True)


def tell_after(*messages: str) -> None:
    """Below what has been printed, even where both streams go to one place."""
    sys.stdout.flush()
    for message in messages:
        tell(message)


def some(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def clip(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def terminal_width(file: TextIO | None = None) -> int | None:
    """None if the output goes anywhere else."""
    if not (file or sys.stdout).isatty():
        return None
    from shutil import get_terminal_size

    return get_terminal_size().columns


def fitted(text: str, columns: int) -> str:
    """Cut short with an ellipsis, if it is wider than that."""
    if width_of(text) <= columns:
        return text
    ends = accumulate(map(width_of, text))
    return text[: sum(end < columns for end in ends)] + "…" if columns > 1 else ""


def with_end_named(row: Fields) -> Fields:
    return {**row, "token": "(end of document)"} if row["token"] is None else row


def metadata_cell(metadata: Fields) -> str:
    return clip(json.dumps(metadata, ensure_ascii=False)) if metadata else ""


def place_cell(hit: Fields) -> str:
    return f"{hit['source']}:{hit['line']}"


def print_text(text: str, end: str = "\n") -> None:
    """Exactly as it is, except on a terminal."""
    print(escape(text, keep="\n\t") if sys.stdout.isatty() else text, end=end)


def print_rows(columns: Sequence[str], rows: Iterable[Fields], style: str | None) -> None:
    if style == "json":
        for row in rows:
            print(json_line(row))
    elif style == "csv":
        if "metadata" in columns:
            from ..answers.columns import with_plain_columns

            columns, rows, _ = with_plain_columns(Rows(columns, rows))
        writer = csv.writer(sys.stdout)
        writer.writerow(map(csv_cell, columns))
        writer.writerows([csv_cell(row[name]) for name in columns] for row in rows)
    else:
        print_table(columns, ([row[name] for name in columns] for row in rows))


def print_table(
    heading: Sequence[str], rows: Iterable[Sequence[Any]], file: TextIO | None = None
) -> None:
    """Streams: the first rows set the widths. It fits a terminal, and is whole anywhere else."""
    rows = iter(rows)
    first = list(islice(rows, ROWS_MEASURED))
    layout, groups = layout_of(heading, first), [list(range(len(heading)))]
    columns = terminal_width(file)
    if columns and len(first) < ROWS_MEASURED:
        groups = _groups(_narrowed(layout, columns), columns)
    for number, group in enumerate(groups):
        if number:
            print(file=file)
        own = [layout[place] for place in group]
        shown = list(zip(group, _narrowed(own, columns) if columns else own, strict=True))
        for row in chain([heading], first, rows):
            print(GAP.join([each.cell(row[place]) for place, each in shown]).rstrip(" "), file=file)


class Column(NamedTuple):
    width: int
    to_right: bool
    cuts: bool = False  # what is wider

    def cell(self, value: object) -> str:
        text = fitted(show(value), self.width) if self.cuts else show(value)
        gap = " " * (self.width - width_of(text))
        return gap + text if self.to_right else text + gap


def _span(layout: Iterable[Column]) -> int:
    return sum(column.width + len(GAP) for column in layout) - len(GAP)


def _narrowed(layout: list[Column], columns: int) -> list[Column]:
    """The widest columns of text give way. A number is never cut."""
    narrowed = layout
    for most in range(columns, NARROWEST - 1, -1):
        narrowed = [
            each if each.to_right else Column(min(each.width, most), False, each.width >= most)
            for each in layout
        ]
        if _span(narrowed) <= columns:
            break
    return narrowed


def _groups(layout: list[Column], columns: int) -> list[list[int]]:
    """Columns that are still too many go on in another table, after the first column again."""
    groups = [[0]]
    for place in range(1, len(layout)):
        if len(groups[-1]) > 1 and _span(layout[each] for each in [*groups[-1], place]) > columns:
            groups.append([0])
        groups[-1].append(place)
    return groups


def layout_of(heading: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[Column]:
    return [
        Column(
            max(width_of(show(value)) for value in column),
            any(type(value) in (int, float, Share) for value in column),
        )
        for column in zip(heading, *rows, strict=True)
    ]


def show(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case Share():
            return f"{value:.1%}"
        case float():
            return f"{value:z.6f}"
    text = escape(str(value))
    if not text.isprintable() and not any(c.isprintable() for c in text.replace(" ", "")):
        text = ascii(text)[1:-1]  # or all that have no ink would look alike
    return text if text == text.strip() else f'"{text}"'


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)


def csv_cell(value: object) -> object:
    if type(value) is int:
        return value
    if isinstance(value, (dict, list)):
        value = as_json(value)
    if not isinstance(value, str):
        return value
    text = "'" + value if FORMULA.match(value) else value
    return escape(text) if _is_terminal(sys.stdout) else text


@lru_cache(1)  # asking takes a system call
def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty()
