from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from typing_extensions import disjoint_base

from ..support._pages import Pages
from ..support.arrays import Array

TOKEN_PADDING: int
ROWS_PER_KEY: int
KEYS_PER_KEY: int
POSITIONS_PER_PLCP: int

def suffix_bits(positions: int) -> int: ...
def sign_words(rows: int) -> int: ...
def key_levels(rows: int) -> list[int]: ...

@disjoint_base
class Part:
    position_type: np.dtype[Any]
    def __init__(
        self,
        tokens: Array,
        document_starts: Array,
        order: int,
        stretch: Array,
        suffixes: Array,
        lcp: Array,
        plcp: Array,
        signed: Array,
        large: Array,
        first_rows: Array,
        keys: Array,
        *,
        pages: Pages | None = None,
    ) -> None: ...
    def __len__(self) -> int: ...
    def positions(self, start: int, stop: int, bound: int = ...) -> Array: ...
    def mark(self, start: int, stop: int, marks: Array) -> None: ...

@disjoint_base
class Parts:
    def __new__(
        cls, parts: Iterable[Part], tables: Iterable[Array | None] | None = None
    ) -> Self: ...
    def __len__(self) -> int: ...
    def symbols(self, part: int, row: int, length: int) -> Array: ...
    def rows_before(self, symbol: int) -> list[int]: ...
