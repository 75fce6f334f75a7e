from typing import Self, final

from ..models._longest_context import Longest
from ..models._predictor import CHOICE as CHOICE
from ..models._predictor import Predictor
from ..support.arrays import Symbols

@final
class Steerer:
    ended: bool
    state: int
    def __new__(
        cls,
        model: Predictor,
        copied: Longest | None,
        temperature: float,
        top_k: int,
        top_p: float,
        whole: bool,
    ) -> Self: ...
    def begin(self, prompt: Symbols) -> None: ...
    def write(self, text: Symbols, length: int) -> int: ...
