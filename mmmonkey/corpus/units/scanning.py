"""The classes of characters by which text is cut into words, graphemes or glyphs."""

import sys
from functools import cache, lru_cache

import numpy as np

from ...arrays import Array
from ...kernel.scanning import Scanner
from ..rules import WHITE, Rules

CLASS_BITS = 5
CHARACTERS = sys.maxunicode + 1
SPACE, LETTER, MARK, APOSTROPHE, BLANK = range(1, 6)
BREAKS = dict(enumerate(["Control", "CR", "LF"], 6)) | dict(
    enumerate(["ZWJ", "SpacingMark", "Prepend", "RI", "L", "V", "T", "LV", "LVT"], 12)
)
# A later pattern takes its characters from an earlier one.
PATTERNS = {
    "char": {},
    "word": {LETTER: r"\w", MARK: r"\p{M}", APOSTROPHE: "['’]", SPACE: WHITE},
    "whitespace": {LETTER: r"[\s\S]", SPACE: WHITE},
    "grapheme": {
        21: r"\p{Extended_Pictographic}",
        22: r"\p{InCB=Consonant}",
        10: r"\p{GCB=Extend}",
        9: r"\p{InCB=Extend}",
        11: r"(?:(?=\p{GCB=Extend})\p{InCB=Linker})",
        **{kind: rf"\p{{GCB={name}}}" for kind, name in BREAKS.items()},
    },
}
SPACES = {"collapse": {BLANK: WHITE}, "drop": {SPACE: WHITE}}


@cache
def class_runs(unit: str, spaces: str) -> Array:
    """Where each run of characters of one class starts, with the class in the low bits.

    The index stores this, so that a later Unicode cannot cut a query unlike the corpus.
    """
    import regex

    characters = str(np.arange(CHARACTERS, dtype="<u4").data, "utf-32-le", "surrogatepass")
    classes = np.zeros(CHARACTERS, np.uint8)
    for kind, pattern in (PATTERNS[unit] | SPACES.get(spaces, {})).items():
        for run in regex.finditer(f"{pattern}+", characters):
            classes[run.start() : run.end()] = kind
    starts = np.append(0, np.flatnonzero(classes[1:] != classes[:-1]) + 1)
    return np.asarray(starts << CLASS_BITS | classes[starts], np.uint32)


@lru_cache(4)  # the files of a collection share one
def scanner_for(rules: Rules, packed_runs: bytes) -> Scanner:
    runs = np.frombuffer(packed_runs, np.uint32)
    starts = np.minimum(runs >> CLASS_BITS, CHARACTERS).astype(np.int64)
    if starts[0] != 0:
        raise ValueError("its classes of characters do not start at 0")
    classes = np.repeat((runs % (1 << CLASS_BITS)).astype("u1"), np.diff(starts, append=CHARACTERS))
    glyphs = sorted(glyph.encode() for glyph in rules.glyphs)
    bounds = np.cumsum([0, *map(len, glyphs)], dtype=np.uint64)
    return Scanner(classes.tobytes(), rules.in_letters, b"".join(glyphs), bounds)
