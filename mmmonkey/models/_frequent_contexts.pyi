from typing import Self, final

import numpy as np

from ..suffixes._context_tree import Tree
from ..support.arrays import Array

ENTRY: np.dtype[np.void]

def guide_to(entries: Array) -> Array: ...
def whole_root(roots: Array, first_child: int, ends: int, anchored: bool) -> Array: ...

@final
class Census:
    entries: Array
    histogram: Array
    closers: int
    def __new__(
        cls, tree: Tree, order: int, kneser_ney: bool, anchored: bool, first: int, stop: int
    ) -> Self: ...
