from collections.abc import Sequence
from typing import Self

from typing_extensions import disjoint_base

from ...support.arrays import Array
from .._long_match_cache import LongMatchCache
from .run import Run

@disjoint_base
class Runs:
    def __new__(cls, text: Array, runs: Sequence[Run], longest_document: int) -> Self: ...

@disjoint_base
class RowSource: ...

@disjoint_base
class Tournament(RowSource):
    def __new__(
        cls, runs: Runs, starts: Array, stops: Array, duplicates: LongMatchCache
    ) -> Self: ...
