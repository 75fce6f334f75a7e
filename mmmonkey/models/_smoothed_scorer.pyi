from typing import Self, final

from ..support.arrays import Array, Symbols
from ._kneser_ney import Smoothing

@final
class SmoothedScorer:
    def __new__(cls, model: Smoothing) -> Self: ...
    def take(self, symbols: Symbols | Array, ends: Symbols | Array) -> tuple[Array, Array]: ...

def totals(probabilities: Array, unknown: Array, sizes: Array) -> Array: ...
