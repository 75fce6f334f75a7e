from enum import IntEnum

from ..support.arrays import Array

class Mark(IntEnum):
    FILE = 0xFA
    OPEN = 0xFB
    CLOSE = 0xFC
    END = 0xFD
    RECORD = 0xFE
    DOCUMENT = 0xFF

class Span(IntEnum):
    BLANK = 0
    INDEXED = 1
    TOKENLESS = 2
    PASSED = 3

def outline_of(text: Array, records: Array, heads: list[bytes | None], spans: Array) -> bytes: ...
def filled_in(
    outline: bytes, texts: Array, starts: Array, ends: Array
) -> tuple[bytes, Array, list[bytes | None], Array]: ...
