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
def whole_lines(text: Array, starts: Array, ends: Array) -> memoryview: ...
