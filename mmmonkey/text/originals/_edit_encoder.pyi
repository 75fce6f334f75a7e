from typing import Self, final

from ...support.arrays import Array
from .._words import Vocabulary

USUAL_GAPS: tuple[bytes, ...]

@final
class Editor:
    def __new__(cls, words: Vocabulary, text: Array) -> Self: ...
    def frame(
        self, symbols: Array, bounds: Array, kinds: Array, at: int, opens: bool, step: int
    ) -> tuple[bytes, bytes, bytes, int]: ...
