from typing import Self, final

from ...suffixes._part import Parts
from ...support.arrays import Array

@final
class SharedGrams:
    def __new__(cls, parts: Parts, offsets: Array, short: int, long: int, stride: int) -> Self: ...
