from collections.abc import Sequence
from typing import Self

from typing_extensions import disjoint_base

from ...suffixes._part import Parts
from ...support.arrays import Array

@disjoint_base
class CopyScan:
    def __new__(
        cls,
        parts: Parts,
        offsets: Array,
        length: int,
        kept: Array,
        ends: Array,
        marks: Array,
        asked: Array | None = None,
        answers: Array | None = None,
    ) -> Self: ...
    def through(self, starts: Sequence[int], stops: Sequence[int]) -> None: ...
