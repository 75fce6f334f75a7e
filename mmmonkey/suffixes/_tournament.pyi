from collections.abc import Sequence
from typing import Self

from typing_extensions import disjoint_base

from ..support.arrays import Array
from ._duplicates import Duplicates
from .runs import Run

@disjoint_base
class Runs:
    def __new__(cls, text: Array, runs: Sequence[Run], longest_document: int) -> Self: ...

@disjoint_base
class Source: ...

@disjoint_base
class Tournament(Source):
    def __new__(cls, runs: Runs, starts: Array, stops: Array, duplicates: Duplicates) -> Self: ...
