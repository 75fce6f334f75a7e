"""The character classes by which text is split into words, graphemes or glyphs."""

import sys
from collections.abc import Mapping
from functools import cache, lru_cache
from unicodedata import normalize

import numpy as np

from ...support.arrays import Array
from .._scanner import Kind, Scanner
from ..rules import WHITE, Rules

CLASS_BITS = 5
CHARACTERS = sys.maxunicode + 1
PLANE = 1 << 16
PLANES_IN_USE = (0, 1, 2, 3, 14)  # the others are unassigned or private, and all of one class

# The letters of scripts that are written without spaces, and the signs that lengthen or repeat one.
UNSPACED = (
    r"[\p{Ideographic}\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Yi}\p{Javanese}\p{Balinese}"
    r"\p{Line_Break=Complex_Context}ーｰ〱-〵〼]"
)
WORDS = {Kind.LETTER: r"\w", Kind.MARK: r"\p{M}", Kind.APOSTROPHE: "['’]", Kind.SPACE: WHITE}
GRAPHEMES = {
    Kind.PICTURE: r"\p{Extended_Pictographic}",
    Kind.NON_JOINER: r"\p{GCB=Extend}",
    Kind.EXTEND: r"\p{InCB=Extend}",
    Kind.CONTROL: r"\p{GCB=Control}",
    Kind.CR: r"\r",
    Kind.LF: r"\n",
    Kind.JOINER: r"\u200d",
    Kind.SPACING_MARK: r"\p{GCB=SpacingMark}",
    Kind.PREPEND: r"\p{GCB=Prepend}",
    Kind.REGIONAL: r"\p{GCB=RI}",
    **{Kind[jamo]: rf"\p{{GCB={jamo}}}" for jamo in ("L", "V", "T", "LV", "LVT")},
}
# The classes that can occur in a grapheme which starts with a letter of an unspaced script.
AFTER_LETTERS = (
    Kind.EXTEND,
    Kind.NON_JOINER,
    Kind.JOINER,
    Kind.SPACING_MARK,
    Kind.LINKER,
    Kind.CONSONANT,
)
IN_EMOJI = Kind.PICTURE, Kind.REGIONAL
LATIN = *range(0x250), *range(0x1E00, 0x1F00)
SPACES = {"collapse": {Kind.BLANK: WHITE}, "drop": {Kind.SPACE: WHITE}}


def class_sections(rules: Rules) -> dict[str, Array]:
    """Return the class tables to store, so that a newer Unicode cannot change how queries split."""
    sections = {"classes": _runs(*_patterns(rules).items())}
    if rules.cuts_unspaced_scripts:
        kinds = AFTER_LETTERS + (IN_EMOJI if rules.cuts_at_apostrophes else ())
        patterns = [each for each in _patterns(Rules(unit="grapheme")).items() if each[0] in kinds]
        vowels = [(Kind.VOWEL, _vowels())] if rules.cuts_at_apostrophes else []
        sections["grapheme_classes"] = _runs(*patterns, *vowels)
    return sections


def scanner_for(rules: Rules, sections: Mapping[str, Array]) -> Scanner:
    runs = sections["classes"]
    return _scanner(rules, runs.tobytes(), sections.get("grapheme_classes", runs).tobytes())


@cache
def at_spaces() -> Scanner:
    """Return a scanner that splits only at spaces, for text that is already tokenized."""
    classes = np.full(CHARACTERS, Kind.LETTER, np.uint8)
    classes[ord(" ")] = Kind.SPACE
    how = dict.fromkeys(("letters", "only_words", "cuts_at_apostrophes"), False)
    return Scanner(classes, classes, b"", np.zeros(1, np.uint64), **how)


def _patterns(rules: Rules) -> dict[Kind, str]:
    """Return a regex for each class. Where they overlap, the later one wins."""
    patterns: dict[Kind, str] = {}
    if rules.traits.is_prose:
        patterns = dict(WORDS)
        if rules.cuts_unspaced_scripts:
            patterns[Kind.UNSPACED] = rf"(?:{UNSPACED}(?<=\w)(?<![\d\p{{GCB=Extend}}]))"
        if rules.cuts_at_apostrophes:
            patterns[Kind.LETTER] = r"(?:[\w\p{GCB=Prepend}](?<!\p{Extended_Pictographic}))"
            patterns[Kind.EXTEND] = r"[\p{Emoji_Modifier}\U000e0020-\U000e007f]"
        if rules.punctuation == "drop":
            patterns[Kind.APOSTROPHE] = r"['’\p{Pc}]"  # so that `_this_` yields the word `this`
            patterns[Kind.MARK] = r"[\p{M}\p{Join_Control}]"  # or an emoji's joiner would be a word
    elif not rules.traits.is_small:
        patterns = {Kind.LETTER: r"[\s\S]", Kind.SPACE: WHITE}
    elif rules.traits.is_scanned:
        patterns = dict(GRAPHEMES)
        if rules.has_linking_letters:
            patterns[Kind.LINKING_LETTER] = r"\p{InCB=Linker}"
        patterns[Kind.LINKER] = r"(?:\p{InCB=Linker}(?<=\p{GCB=Extend}))"
        patterns[Kind.CONSONANT if rules.has_linking_letters else Kind.OLD_CONSONANT] = (
            r"\p{InCB=Consonant}"
        )
    return patterns | SPACES.get(rules.spaces, {})


def _vowels() -> str:
    """Return a regex for the Latin vowels and h, before which French and Italian elide."""
    latin = map(chr, LATIN)
    return f"[{''.join(c for c in latin if normalize('NFD', c)[0].lower() in 'aeiouyhæœø')}]"


@cache
def _runs(*patterns: tuple[Kind, str]) -> Array:
    """Return the classes of all code points, run-length encoded.

    Each entry is a run's first code point, shifted left, with its class in the low bits.
    """
    import regex

    # Classify the planes in use, and one character that represents all the other planes.
    planes = np.array([*PLANES_IN_USE, 4], "<u4")[:, None] * PLANE + np.arange(PLANE, dtype="<u4")
    characters = str(planes.ravel()[: 1 - PLANE].data, "utf-32-le", "surrogatepass")
    found = np.zeros(len(characters), np.uint8)
    for kind, pattern in patterns:
        for run in regex.finditer(f"{pattern}+", characters):
            found[run.start() : run.end()] = kind
    classes = np.full(CHARACTERS, found[-1])
    classes.reshape(-1, PLANE)[PLANES_IN_USE, :] = found[:-1].reshape(-1, PLANE)
    starts = np.append(0, np.flatnonzero(classes[1:] != classes[:-1]) + 1)
    return np.asarray(starts << CLASS_BITS | classes[starts], np.uint32)


@lru_cache(4)  # the files of a collection share one
def _scanner(rules: Rules, runs: bytes, grapheme_runs: bytes) -> Scanner:
    glyphs = sorted(glyph.encode() for glyph in rules.glyphs)
    return Scanner(
        _table(runs),
        _table(grapheme_runs),
        b"".join(glyphs),
        np.cumsum([0, *map(len, glyphs)], dtype=np.uint64),
        letters=rules.traits.is_small,
        only_words=rules.punctuation == "drop",
        cuts_at_apostrophes=rules.cuts_at_apostrophes,
    )


def _table(packed_runs: bytes) -> Array:
    runs = np.frombuffer(packed_runs, np.uint32)
    starts = np.minimum(runs >> CLASS_BITS, CHARACTERS).astype(np.int64)
    if starts[0] != 0:
        raise ValueError("its classes of characters do not start at 0")
    return np.repeat((runs % (1 << CLASS_BITS)).astype("u1"), np.diff(starts, append=CHARACTERS))
