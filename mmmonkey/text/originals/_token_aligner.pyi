from collections.abc import Callable
from enum import IntEnum
from typing import Self, final

from ...support.arrays import Array
from .._words import Vocabulary

GROUP: int
SHARES: int

class Trait(IntEnum):
    BLANK = 1
    LETTER = 2
    MARKED = 4
    ALONE = 8

@final
class Folds:
    def __new__(cls, fold: Callable[[int], tuple[str, int]]) -> Self: ...

@final
class Placer:
    def __new__(
        cls,
        words: Vocabulary,
        folds: Folds,
        text: Array,
        documents: Array,
        unknown_words: bool,
        stand_apart: bool,
    ) -> Self: ...
    def place(self, symbols: Array, bounds: Array, kinds: Array, done: int, wanted: int) -> int: ...
