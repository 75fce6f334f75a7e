from typing import Self, final

from ...support.arrays import Array
from ._shared_grams import SharedGrams

@final
class Chainer:
    def __new__(cls, grams: SharedGrams, similarity: float, least: int, word: int) -> Self: ...
    def pairs(self, text: Array, documents: Array) -> Array: ...
