from ...support.arrays import Array

def json_lines(
    text: Array,
    starts: Array,
    ends: Array,
    labels: list[bytes],
    positions: Array,
    opening: bytes,
    closing: bytes,
) -> bytes: ...
def whole_lines(
    lines: bytes, places: Array, text: bytes, starts: Array, ends: Array, are_cut: Array
) -> memoryview: ...
