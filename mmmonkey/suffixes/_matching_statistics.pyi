from typing import Self, final

from ..support.arrays import Array, Symbols
from ._part import Parts

@final
class Matcher:
    def __new__(cls, parts: Parts, symbols: Symbols | Array) -> Self: ...
    def take(self, count: int) -> tuple[Array, Array]: ...

@final
class Endings:
    def __new__(cls, parts: Parts, most: int) -> Self: ...
