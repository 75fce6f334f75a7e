from array import array

from ...support.arrays import Array
from .._part import Part

def measure_rows(
    part: Part,
    start: int,
    stop: int,
    lcp: Array,
    signs: Array,
    keys: Array,
    rows_at: Array,
) -> None: ...
def measure_plcp(part: Part, rows_at: Array, plcp: Array) -> None: ...
def sign_rows(part: Part, signs: Array) -> array[int]: ...
def tally(numbers: Array, counts: Array, first: int = 0) -> None: ...
