from enum import IntEnum
from typing import Self, final

from ..support.arrays import Array

class Kind(IntEnum):
    OTHER = 0
    SPACE = 1
    LETTER = 2
    MARK = 3
    APOSTROPHE = 4
    BLANK = 5
    CONTROL = 6
    CR = 7
    LF = 8
    EXTEND = 9
    NON_JOINER = 10
    LINKER = 11
    JOINER = 12
    SPACING_MARK = 13
    PREPEND = 14
    REGIONAL = 15
    L = 16
    V = 17
    T = 18
    LV = 19
    LVT = 20
    PICTURE = 21
    OLD_CONSONANT = 22
    UNSPACED = 23
    CONSONANT = 24
    LINKING_LETTER = 25
    VOWEL = 26

@final
class Scanner:
    def __new__(
        cls,
        classes: Array,
        grapheme_classes: Array,
        glyphs: bytes,
        glyph_bounds: Array,
        *,
        letters: bool,
        only_words: bool,
        cuts_at_apostrophes: bool,
    ) -> Self: ...
