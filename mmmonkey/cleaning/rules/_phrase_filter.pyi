from ...support.arrays import Array

FILTER_BITS: int

def may_hold(
    text: Array,
    starts: Array,
    ends: Array,
    table: Array,
    masks: Array,
    filter: Array,
    openings: Array,
) -> Array: ...
def place_in_filter(opening: int) -> int: ...
