from typing import Self

from typing_extensions import disjoint_base

from ...support.arrays import Array
from ._tournament import RowSource
from .token_file import TokenFile

@disjoint_base
class Filler:
    def __new__(
        cls, source: RowSource, corpus: TokenFile, start: int, stop: int, row: int
    ) -> Self: ...
    def skip_to(self, row: int) -> None: ...
    @property
    def row(self) -> int: ...
    def neighbours(self, count: int) -> tuple[Array, Array, Array]: ...
    def fill(self, count: int) -> tuple[Array, Array, Array, Array, Array, Array]: ...

def large_contexts(signs: Array, start: int, stop: int) -> Array: ...
