from enum import IntFlag

from ...support.arrays import Array

class Role(IntFlag):
    INLINE = 0
    CELL = 1
    LINE = 2
    BLOCK = 3
    PREFORMATTED = 4
    UNSEEN = 5

def html_text(page: bytes, names: Array, roles: Array) -> bytes: ...
