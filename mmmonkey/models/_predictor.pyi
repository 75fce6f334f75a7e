from typing import Self, final

import numpy as np
from typing_extensions import disjoint_base

from ..support.arrays import Array, Symbols

CHOICE: np.dtype[np.void]

@disjoint_base
class Predictor:
    symbols: int
    used: int
    def after(self, text: Symbols, context: int, at_start: bool) -> float: ...
    def known_length(self, context: Symbols, at_start: bool) -> int: ...

@final
class Scorer:
    def __new__(cls, predictor: Predictor, going_on: bool = False) -> Self: ...
    def take(self, symbols: Symbols | Array, ends: Symbols | Array) -> tuple[Array, Array]: ...
