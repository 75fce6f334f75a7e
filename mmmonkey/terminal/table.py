"""Printing rows as an aligned table, which is truncated only to fit a terminal."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice, repeat
from typing import Any, NamedTuple, TextIO

from ..verbs.answer import Block
from ..verbs.cells import Share, show
from .column_cells import cells_of, joined_lines
from .console import fitted, terminal_width, width_of

ROWS_MEASURED = 1000
NARROWEST = 16  # the least width to which a column of text is truncated
GAP = "  "  # between columns


class Column(NamedTuple):
    width: int
    to_right: bool
    cuts: bool = False  # whether wider values are truncated

    @classmethod
    def fitting(cls, name: str, values: list[Any]) -> "Column":
        width = max(width_of(show(value)) for value in [name, *values])
        return cls(width, any(type(value) in (int, float, Share) for value in values))

    def cell(self, value: object) -> str:
        text = fitted(show(value), self.width) if self.cuts else show(value)
        gap = " " * (self.width - width_of(text))
        return gap + text if self.to_right else text + gap

    def cells(self, values: Sequence[Any]) -> list[str]:
        padded = map(str.rjust if self.to_right else str.ljust, values, repeat(self.width))
        return cells_of(
            values, self.cell, map(self.cell, values) if self.cuts else padded, self.cell
        )


def print_table(names: Sequence[str], blocks: Iterable[Block], file: TextIO | None = None) -> None:
    """Print rows as they arrive, with column widths measured from the first of them."""
    blocks, first, count = iter(blocks), list[Block](), 0
    while count < ROWS_MEASURED and (block := next(blocks, None)) is not None:
        first.append(block)
        count += len(block[0])
    layout = [
        Column.fitting(name, list(islice(chain(*(each[n] for each in first)), ROWS_MEASURED)))
        for n, name in enumerate(names)
    ]
    width, groups = terminal_width(file), [list(range(len(names)))]
    if width and count < ROWS_MEASURED:
        groups = _groups(_narrowed(layout, width), width)
    for number, group in enumerate(groups):
        if number:
            print(file=file)
        columns = [layout[place] for place in group]
        columns = _narrowed(columns, width) if width else columns
        for block in chain([[[name] for name in names]], first, blocks):
            (file or sys.stdout).write(_lines(columns, [block[place] for place in group]))


def _lines(columns: list[Column], block: Block) -> str:
    cells = list(map(Column.cells, columns, block))
    text = joined_lines(["", *[GAP] * (len(cells) - 1), "\n"], cells)
    if all(cell[-1:].strip(" ") for cell in set(cells[-1])):  # no line ends in a blank
        return text
    return "\n".join(map(str.rstrip, text.split("\n"), repeat(" ")))


def _span(layout: Iterable[Column]) -> int:
    return sum(column.width + len(GAP) for column in layout) - len(GAP)


def _narrowed(layout: list[Column], width: int) -> list[Column]:
    """Narrow the widest columns of text until the table fits. Numbers are never truncated."""
    narrowed = layout
    for most in range(width, NARROWEST - 1, -1):
        narrowed = [
            each if each.to_right else Column(min(each.width, most), False, each.width >= most)
            for each in layout
        ]
        if _span(narrowed) <= width:
            break
    return narrowed


def _groups(layout: list[Column], width: int) -> list[list[int]]:
    """Split columns that still do not fit into several tables, each repeating the first column."""
    groups = [[0]]
    for place in range(1, len(layout)):
        if len(groups[-1]) > 1 and _span(layout[each] for each in [*groups[-1], place]) > width:
            groups.append([0])
        groups[-1].append(place)
    return groups
