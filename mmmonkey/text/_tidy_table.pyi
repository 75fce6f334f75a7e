from enum import IntEnum

from ..support.arrays import Array

class Fate(IntEnum):
    KEPT = 16777216
    DROPPED = 33554432
    UNSETTLED = 67108864
    BLANK = 134217728
    MARK = 268435456

def tidy_spans(
    text: Array, starts: Array, ends: Array, table: Array, trims: bool, between: bytes
) -> tuple[Array, Array, Array]: ...
def line_bounds(text: bytes, size: int) -> Array: ...
