from ..support.arrays import Array

def json_lines(
    text: Array,
    starts: Array,
    ends: Array,
    labels: list[bytes],
    opening: bytes,
    closing: bytes,
    is_continued: bool,
    is_unfinished: bool,
) -> bytes: ...
def decimals(
    ids: Array, starts: Array, ends: Array, is_continued: bool
) -> tuple[Array, Array, Array]: ...
