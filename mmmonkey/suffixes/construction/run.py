"""A run: the sorted rows of one stretch, on their way to the merge. `_run.pxd` has its layout."""

from typing import NamedTuple

from ...support.arrays import Array
from .._part import suffix_bits


def row_width(positions: int) -> int:
    return 1 + -(-suffix_bits(positions) // 8)


class Run(NamedTuple):
    start: int
    stop: int
    rows: Array
    long_lcps: Array

    @property
    def width(self) -> int:
        return row_width(self.stop - self.start)

    @property
    def size(self) -> int:
        return len(self.rows) // self.width
