from typing import Self, final

from ..suffixes._context_tree import Tree
from ._predictor import Predictor

@final
class Longest(Predictor):
    def __new__(cls, tree: Tree, limit: int, anchors: bool) -> Self: ...

@final
class Topped(Predictor):
    def __new__(cls, base: Predictor, top: Longest, prior: float, decay: float) -> Self: ...
