from typing import Self, final

from typing_extensions import disjoint_base

from ..support.arrays import Array
from ._duplicates import Duplicates
from ._part import Part
from ._tournament import Source

def sorts_alike(old: Array, new: Array, symbols: int) -> bool: ...

@final
class Reader:
    def __new__(
        cls, part: Part, text: Array, marks_equals: bool, sieve: Array | None, offset: int
    ) -> Self: ...
    def rows(self, start: int, stop: int, duplicates: Duplicates) -> tuple[Array, Array]: ...
    def count(self, start: int, stop: int) -> int: ...

@disjoint_base
class Sifter(Source):
    def __new__(cls, reader: Reader, row: int, order: int, duplicates: Duplicates) -> Self: ...

def kept_before(sieve: Array, position: int) -> int: ...
def count_saturated(part: Part) -> int: ...
