from typing import Self, final

from ..suffixes._context_tree import Tree
from ..support._pages import Pages
from ..support.arrays import Array
from ._predictor import Predictor

@final
class Smoothing:
    def __new__(
        cls,
        tree: Tree,
        order: int,
        entries: Array,
        symbols: Array,
        guide: Array,
        pages: Pages | None,
        discounts: Array | None,
        vocabulary: int,
    ) -> Self: ...

@final
class Smoothed(Predictor):
    def __new__(cls, model: Smoothing) -> Self: ...
