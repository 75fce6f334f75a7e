from typing import Self, final

from ..support.arrays import Array
from ._duplicates import Duplicates
from ._part import Part

def sorts_alike(old: Array, new: Array, symbols: int) -> bool: ...

@final
class Reader:
    def __new__(
        cls, part: Part, text: Array, marks_equals: bool, sieve: Array | None, offset: int
    ) -> Self: ...
    def rows(self, start: int, stop: int, duplicates: Duplicates) -> tuple[Array, Array]: ...

def kept_before(sieve: Array, position: int) -> int: ...
def count_saturated(part: Part) -> int: ...
