"""Printing very many rows a column at a time, just as `print_rows` would print them.

A number's cell is made once, and a plain text's needs no escapes. The last column is of numbers.
"""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

import numpy as np

from ..answers.rows import Blocks, json_line
from ..support.threads import slices
from ..text.characters import code_points
from ..text.units import bounds_of
from .output import GAP, ROWS_MEASURED, Column, csv_cell, layout_of, print_table, terminal_width

AT_ONCE = 1 << 13  # rows; their cells fit the processor's cache
SPACE, TILDE = b" ~"
IS_ODD_FIRST = np.isin(np.arange(TILDE + 1), list(b" -=+@"))


def print_blocks(rows: Blocks, style: str | None) -> None:
    blocks = (
        [column[some] for column in block]
        for block in rows.blocks
        for some in slices(len(block[0]), AT_ONCE)
    )
    printers = {"json": _print_json, "csv": _print_csv, None: _print_table}
    printers[style](rows.columns, blocks)


def _print_json(names: Sequence[str], blocks: Iterator[list[list[Any]]]) -> None:
    keys = [f"{', ' if place else '{'}{json_line(name)}: " for place, name in enumerate(names)]
    for block in blocks:
        columns = [
            _cells(each, json_line, map(json.encoder.encode_basestring, each)) for each in block
        ]
        _print_between([*keys, "}\n"], columns)


def _print_csv(names: Sequence[str], blocks: Iterator[list[list[Any]]]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(names)
    for block in blocks:
        writer.writerows(zip(*(_cells(each, csv_cell, each) for each in block), strict=True))


def _print_table(names: Sequence[str], blocks: Iterator[list[list[Any]]]) -> None:
    def cells(column: Column, values: list[Any]) -> list[str]:
        pad = str.rjust if column.to_right else str.ljust
        return _cells(values, column.cell, map(pad, values, repeat(column.width)))

    if terminal_width():
        print_table(names, (row for block in blocks for row in zip(*block, strict=True)))
        return
    first: list[list[Any]] = next(blocks, [[] for _ in names])
    layout = layout_of(names, islice(zip(*first, strict=True), ROWS_MEASURED))
    print(GAP.join(map(Column.cell, layout, names)).rstrip(" "))
    for block in chain([first], blocks):
        _print_between(["", *[GAP] * (len(names) - 1), "\n"], list(map(cells, layout, block)))


def _print_between(fixed: list[str], columns: list[list[str]]) -> None:
    """Each row's cells, with the fixed texts around them."""
    step = len(fixed) + len(columns)
    row = [fixed[place // 2] for place in range(step)]
    pieces = row * len(columns[0])
    for place, column in enumerate(columns):
        pieces[2 * place + 1 :: step] = column
    sys.stdout.write("".join(pieces))


def _cells(values: list[Any], cell: Callable[[Any], Any], if_plain: Iterable[Any]) -> list[Any]:
    """`cell` of each value, all of one type. `if_plain` gives the same sooner, for plain texts."""
    if not (values and isinstance(values[0], str)):
        made = {value: cell(value) for value in set(values)}
        return list(map(made.__getitem__, values))
    cells = list(if_plain)
    for place in _not_plain(values):
        cells[place] = cell(values[place])
    return cells


def _not_plain(texts: list[str]) -> list[int]:
    """A plain text is printed ASCII, with no space at an end, and no formula."""
    joined, bounds = "".join(texts) + " ", bounds_of(texts)
    points = np.frombuffer(joined.encode(), np.uint8) if joined.isascii() else code_points(joined)
    odd = IS_ODD_FIRST.take(points[bounds[:-1]], mode="clip") | (points[bounds[1:] - 1] == SPACE)
    unprinted = np.flatnonzero((points < SPACE) | (points > TILDE))
    odd[bounds.searchsorted(unprinted, "right") - 1] = True
    return list(np.flatnonzero(odd).tolist())
