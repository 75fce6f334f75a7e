from typing import Self, final

from ..support._pages import Pages
from ..support.arrays import Array

GROUP: int
MOST_CODES: int
LONGEST_WORD: int
MOST_BITS: int
RUN: int

@final
class Gaps:
    def __new__(
        cls,
        data: Array,
        groups: Array,
        tables: Array,
        count: int,
        bits: int,
        pages: Pages | None = None,
    ) -> Self: ...
    def __len__(self) -> int: ...
    def take(self, places: Array) -> Array: ...
    def lagging(self, bounds: Array) -> Array: ...
