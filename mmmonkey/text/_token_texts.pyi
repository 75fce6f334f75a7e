from collections.abc import Callable
from typing import Self, final

from ..support.arrays import Array

@final
class TokenTexts:
    def __new__(cls, text: bytes, bounds: Array, edges: Array) -> Self: ...
    def spell(self, ids: Array) -> bytes: ...

def remembered(answers: list[str | None], ids: Array, work: Callable[[int], str]) -> list[str]: ...
