from enum import IntEnum

from ..suffixes._part import Part
from ..support.arrays import Array

class Kind(IntEnum):
    INSIDE = 1
    BLANK = 2

def clear(kept: Array, starts: Array, stops: Array) -> None: ...
def coverage(marks: Array, length: int, starts: Array, stops: Array) -> Array: ...
def cut(
    kept: Array,
    marks: Array,
    length: int,
    starts: Array,
    stops: Array,
    file: Part,
    offset: int,
    kinds: Array,
) -> Array: ...
def kept_runs(kept: Array, starts: Array, stops: Array, start: int, stop: int) -> Array: ...
def fill_sieve(kept: Array, sieve: Array) -> None: ...
