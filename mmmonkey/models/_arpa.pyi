from typing import Self, final

from ..support.arrays import Array
from ._kneser_ney import Smoothing

@final
class Walk:
    def __new__(cls, model: Smoothing, anchored: bool) -> Self: ...
    def take(self, limit: int) -> tuple[Array, int] | None: ...

@final
class ArpaLines:
    def __new__(
        cls,
        model: Smoothing,
        anchored: bool,
        spellings: Array,
        bounds: Array,
        widest: int,
        unknown: int,
    ) -> Self: ...
    def start_weight(self) -> float: ...
    def of(self, grams: Array, old: int) -> list[Array]: ...
