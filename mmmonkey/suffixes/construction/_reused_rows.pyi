from typing import Self, final

from typing_extensions import disjoint_base

from ...support.arrays import Array
from .._long_match_cache import LongMatchCache
from .._part import Part
from ._tournament import RowSource

def sorts_alike(old: Array, new: Array, symbols: int) -> bool: ...

@final
class RowReader:
    def __new__(
        cls, part: Part, text: Array, marks_equals: bool, sieve: Array | None, offset: int
    ) -> Self: ...
    def rows(self, start: int, stop: int, duplicates: LongMatchCache) -> tuple[Array, Array]: ...
    def count(self, start: int, stop: int) -> int: ...

@disjoint_base
class KeptRows(RowSource):
    def __new__(
        cls, reader: RowReader, row: int, order: int, duplicates: LongMatchCache
    ) -> Self: ...

def kept_before(sieve: Array, position: int) -> int: ...
def count_saturated(part: Part) -> int: ...
