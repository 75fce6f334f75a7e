"""Printing an answer's rows in the format that was asked for."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TextIO

from ..support.control_characters import escape
from ..support.strict_json import printable_json, strict_json
from ..support.threads import slices
from ..verbs.answer import Answer, Block, Blocks, Fields
from .column_cells import cells_of, joined_lines
from .console import print_text
from .table import print_table

AT_ONCE = 1 << 13  # rows; their cells fit the processor's cache
FORMULA = re.compile("\\s*[-=+@－＝＋＠]|[\t\r\n]")


def print_answer(answer: Answer, style: str | None) -> None:
    """Print an answer in the style "json" or "csv", or in human-readable form for None."""
    if style:
        print_rows(answer.columns, answer.rows, style)
    elif answer.text is not None:
        print_text(answer.text)
    elif answer.columns:
        print_for_people(answer)


def print_for_people(answer: Answer, file: TextIO | None = None) -> None:
    shown = list(map(answer.cells.get, answer.columns))
    blocks = (
        [list(map(cell, each)) if cell else each for cell, each in zip(shown, block, strict=True)]
        for block in blocks_of(answer.columns, answer.rows)
    )
    print_table(answer.columns, blocks, file)


def print_rows(columns: Sequence[str], rows: Iterable[Fields], style: str | None) -> None:
    if style == "csv" and "metadata" in columns:
        from .metadata_columns import with_metadata_columns

        rows = with_metadata_columns(columns, blocks_of(columns, rows))
        columns = rows.columns
    printer = _print_json if style == "json" else _print_csv if style else print_table
    printer(columns, blocks_of(columns, rows))


def blocks_of(columns: Sequence[str], rows: Iterable[Fields]) -> Iterator[Block]:
    """Return rows as blocks. Rows not already in blocks may be large or slow, so go one by one."""
    if not isinstance(rows, Blocks):
        return ([[row[name]] for name in columns] for row in rows)
    places = list(map(rows.columns.index, columns))
    return (
        [block[place][some] for place in places]
        for block in rows.blocks
        for some in slices(len(block[0]), AT_ONCE)
    )


def _print_json(names: Sequence[str], blocks: Iterable[Block]) -> None:
    keys = [f"{', ' if n else '{'}{printable_json(name)}: " for n, name in enumerate(names)]
    quoted = partial(map, json.encoder.encode_basestring)
    for block in blocks:
        columns = [cells_of(each, printable_json, quoted(each), str) for each in block]
        sys.stdout.write(joined_lines([*keys, "}\n"], columns))


def _print_csv(names: Sequence[str], blocks: Iterable[Block]) -> None:
    is_terminal = sys.stdout.isatty()

    def cell(value: Any) -> Any:
        if isinstance(value, (dict, list)):
            value = strict_json(value)
        if not isinstance(value, str):
            return value
        text = "'" + value if FORMULA.match(value) else value
        return escape(text) if is_terminal else text

    writer = csv.writer(sys.stdout)
    writer.writerow(map(cell, names))
    for block in blocks:
        writer.writerows(zip(*(cells_of(each, cell, each, str) for each in block), strict=True))
