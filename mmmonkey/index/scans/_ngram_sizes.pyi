from typing import Self, final

from ...suffixes._merged_rows import MergedRows
from ...suffixes._part import Part
from ...support.arrays import Array

@final
class NgramSizes:
    sizes: Array
    weights: Array
    def __new__(cls, base: int, top: int, width: int) -> Self: ...
    def scan(self, part: Part, start: int, stop: int) -> None: ...
    def scan_merged(self, merge: MergedRows) -> None: ...
