from typing import Self, final

from ..support.arrays import Array, Symbols
from ._predictor import CHOICE as CHOICE
from ._predictor import Predictor

MOST_KEPT: int

@final
class Tables:
    def __new__(cls, model: Predictor) -> Self: ...
    def distribution(self, context: Symbols, at_start: bool) -> tuple[Array, Array, float]: ...
