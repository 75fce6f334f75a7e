from ..arrays import Array, Symbols
from .part import Part

def measure_rows(
    part: Part,
    start: int,
    stop: int,
    shared: Array,
    signs: Array,
    keys: Array,
    rows_at: Array,
) -> None: ...
def measure_floors(part: Part, floors: Array) -> None: ...
def sign_rows(part: Part, signs: Array) -> Symbols: ...
def pack_suffixes(suffixes: Array, bits: int) -> Array: ...
