"""Formatting many values of one column at once, since most of them need no escapes."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..text.characters import code_points
from ..text.units import bounds_of

FEW = 32  # values, which are quicker to format one by one
SPACE, TILDE = b" ~"
IS_ODD_FIRST = np.isin(np.arange(TILDE + 1), list(b" -=+@"))


def cells_of(
    values: Sequence[Any],
    cell: Callable[[Any], Any],
    of_plain_texts: Iterable[Any],
    of_integer: Callable[[int], Any],
) -> list[Any]:
    """Apply `cell` to each value. The last two arguments are fast paths with equal results."""
    if len(values) >= FEW and isinstance(values[0], str):
        with suppress(TypeError):  # some values are not strings
            odd, cells = _not_plain(values), list(of_plain_texts)
            for place in odd:
                cells[place] = cell(values[place])
            return cells
    if len(values) >= FEW and set(map(type, values)) == {int}:
        made = {value: of_integer(value) for value in set(values)}
        return list(map(made.__getitem__, values))
    return list(map(cell, values))


def joined_lines(fixed: list[str], columns: list[list[str]]) -> str:
    """Join each row's cells, with the fixed texts before, between and after them."""
    step = len(fixed) + len(columns)
    pieces = [fixed[place // 2] for place in range(step)] * len(columns[0])
    for place, column in enumerate(columns):
        pieces[2 * place + 1 :: step] = column
    return "".join(pieces)


def _not_plain(texts: Sequence[str]) -> list[int]:
    """Find the texts that are not printable ASCII, have a space at an end, or may be formulas."""
    joined, bounds = "".join(texts) + " ", bounds_of(texts)
    points = np.frombuffer(joined.encode(), np.uint8) if joined.isascii() else code_points(joined)
    odd = IS_ODD_FIRST.take(points[bounds[:-1]], mode="clip") | (points[bounds[1:] - 1] == SPACE)
    unprinted = np.flatnonzero((points < SPACE) | (points > TILDE))
    odd[bounds.searchsorted(unprinted, "right") - 1] = True
    return list(np.flatnonzero(odd).tolist())
