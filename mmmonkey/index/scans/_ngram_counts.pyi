from typing import Self

from typing_extensions import disjoint_base

from ...suffixes._part import Parts
from ...support.arrays import Array

@disjoint_base
class NgramScan:
    def __new__(cls, parts: Parts, order: int, starts: list[int], stops: list[int]) -> Self: ...
    def take(self, least: int, limit: int) -> Array: ...

def spell_rows(parts: Parts, taken: Array, order: int) -> Array: ...
def count_windows(parts: Parts, grams: Array, length: int, continued: bool) -> Array: ...
