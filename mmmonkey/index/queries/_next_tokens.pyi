from typing import Self, final

import numpy as np

from ...suffixes._context_tree import Tree
from ...suffixes._part import Parts
from ...support.arrays import Array, Symbols
from ...text._integer_symbols import Numbering

ROW: np.dtype[np.void]

def following(parts: Parts, forms: list[Symbols]) -> tuple[Array, Array, int]: ...

@final
class Follower:
    def __new__(
        cls, tree: Tree, symbols: Symbols, bounds: Array, rows: Array, longest: bool
    ) -> Self: ...
    def follow(self, closes: Array, top: int, ids: Numbering | None) -> None: ...
    def draft(self, drafts: Array) -> None: ...
    def copy_lists(self, ids: Array, counts: Array) -> None: ...
