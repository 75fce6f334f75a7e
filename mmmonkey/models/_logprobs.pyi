from typing import Self, final

from ..support.arrays import Array, Symbols
from ..text._integer_symbols import Numbering
from ._predictor import Predictor

@final
class Logprobs:
    def __new__(cls, model: Predictor, numbering: Numbering, known: int) -> Self: ...
    def fill(
        self,
        table: Array,
        rows: Array,
        symbols: Symbols,
        bounds: Array,
        at_start: bool,
        end: int,
        has_end: bool,
    ) -> None: ...
