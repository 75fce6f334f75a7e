from ..arrays import Array
from .reader import Reader
from .tree import Tree

class Smoothing:
    def __init__(
        self, tree: Tree, order: int, entries: Array, discounts: Array | None, vocabulary: int
    ) -> None: ...

class Smoothed(Reader):
    def __init__(self, model: Smoothing) -> None: ...
