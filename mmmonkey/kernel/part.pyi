from collections.abc import Iterable

from ..arrays import Array

TOKEN_PADDING: int
ROWS_PER_KEY: int
KEYS_PER_KEY: int
POSITIONS_PER_FLOOR: int

def key_levels(rows: int) -> list[int]: ...

class Part:
    def __init__(
        self,
        tokens: Array,
        suffixes: Array,
        shared: Array,
        floors: Array,
        signed: Array,
        large: Array,
        first_rows: Array,
        keys: Array,
        order: int,
    ) -> None: ...
    def __len__(self) -> int: ...
    def signed_counts(self, start: int, stop: int) -> list[int]: ...

class Parts:
    def __init__(self, parts: Iterable[Part]) -> None: ...
