from ..support.arrays import Array

def split_records(
    lines: bytes, field: bytes
) -> tuple[Array, Array, Array, list[bytes], list[int]] | None: ...
