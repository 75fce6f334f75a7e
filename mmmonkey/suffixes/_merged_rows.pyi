from collections.abc import Sequence
from typing import Self

from typing_extensions import disjoint_base

from ._part import Parts

@disjoint_base
class MergedRows:
    def __new__(
        cls, parts: Parts, depth: int, starts: Sequence[int], stops: Sequence[int]
    ) -> Self: ...
