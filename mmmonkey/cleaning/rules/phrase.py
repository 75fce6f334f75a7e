"""A phrase, however it is cased, spaced or made possessive."""

import sys
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from unicodedata import normalize

import numpy as np
import regex

from ...errors import UsageError
from ...support.arrays import Array
from ...text.batch import Given
from ...text.characters import code_points
from ...text.rules import CURLY_APOSTROPHES, CURLY_QUOTES, INVISIBLE, LIKE_APOSTROPHES
from ...text.units.scanning import UNSPACED
from ._phrases import FILTER_BITS, may_hold, place_in_filter

OPENING = 8  # bytes of a phrase's letters that the quick test looks for
ALIKE = (
    dict.fromkeys(INVISIBLE, "")
    | dict.fromkeys(CURLY_APOSTROPHES + LIKE_APOSTROPHES, "'")
    | dict.fromkeys(CURLY_QUOTES, '"')
)
# Korean writes its particles onto a name, so there too a phrase may end anywhere.
LETTER = rf"(?:(?!{UNSPACED}|\p{{Hangul}})[\p{{L}}\p{{M}}])"
PARTS = regex.compile(rf"{LETTER}+|\p{{N}}+|\S")
# Beside a letter, these are only ways to space. A full name may be typed as a possessive.
SPACING = regex.compile(r"(?<=\S\s+\p{L}+)'s\s*$|(?<=[\p{L}\p{M}])[\p{Pd}_.,']|_(?=\p{L})")
WORD, LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]"), regex.compile(r"[\p{L}\p{M}]")
GAP = r"(?:%20|[^\p{L}\p{M}\p{N}])"


def folded(text: str) -> str:
    """Without the differences of case and of form."""
    if text.isascii():
        return text.lower().replace("`", "'")
    for old, new in ALIKE.items():
        text = text.replace(old, new)
    text = normalize("NFKD", normalize("NFKD", text).casefold())
    return normalize("NFC", text.replace("i\u0307", "i").replace("ı", "i"))


def letters_of(text: str) -> str:
    """The letters and digits of a text that is folded."""
    return "".join(filter(str.isalnum, normalize("NFKD", text.replace("%20", ""))))


class Phrase:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self._parts: list[str] = PARTS.findall(SPACING.sub(" ", folded(typed)))
        if not self._parts:
            raise UsageError("A phrase to remove needs at least one token.")
        self.letters = letters_of("".join(self._parts)).encode()
        self.is_one_word = len(self._parts) == 1
        self._longest = max(self._parts, key=len)

    def is_in(self, text: str) -> bool:
        """Of a text that is folded."""
        return self._longest in text and self._pattern.search(text) is not None

    @cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        parts = self._parts
        pattern = regex.escape(parts[0])
        if kind := _kind(parts[0]):  # the test comes after the word, which is then found sooner
            pattern += f"(?<!{kind}(?<!%20){pattern})"
        for before, part in pairwise(parts):
            pattern += _between(before, part) + regex.escape(part)
        return regex.compile(pattern + (f"(?!{kind})" if (kind := _kind(parts[-1])) else ""))


class QuickTest:
    """Passes every text that holds one of some phrases, and few others."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        openings = {phrase.letters[:OPENING] for phrase in phrases}
        self._passes_all = b"" in openings
        self._masks = np.array(sorted({256 ** len(each) - 1 for each in openings}), np.uint64)
        self._openings = np.array(sorted(map(int.from_bytes, openings)), np.uint64)
        self._filter = np.zeros(1 << FILTER_BITS, np.uint8)
        self._filter[list(map(place_in_filter, self._openings.tolist()))] = 1
        self._table = np.zeros(sys.maxunicode + 1, np.uint64)
        self.learn("".join(map(chr, range(0x80))))

    def passing(self, spans: Given) -> Array:
        if self._passes_all:
            return np.ones(len(spans.starts), bool)
        return may_hold(*spans[:3], self._table, self._masks, self._filter, self._openings)

    def learn(self, text: str) -> None:
        """A text passes as long as it has a character that has not been met."""
        points = code_points(text)
        for point in set(points[self._table[points] == 0].tolist()):
            letters = letters_of(folded(chr(point))).encode()
            self._table[point] = (
                int.from_bytes(letters + b"\1", "little") if len(letters) < 8 else 0
            )


@lru_cache(1 << 12)
def _kind(part: str) -> str:
    """What must not touch it."""
    return (
        r"\p{N}"
        if part.isnumeric() and not part.isalpha()
        else LETTER
        if regex.match(LETTER, part)
        else ""
    )


def _between(before: str, after: str) -> str:
    """A sign must stand as it was typed, and two numbers must not run together."""
    words = sum(WORD.match(part) is not None for part in (before, after))
    if words == 2:
        return GAP + ("+" if before.isdecimal() and after.isdecimal() else "*")
    return r"[\s\p{Pd}_.,']*" if LETTERS.match(before) or LETTERS.match(after) else r"\s*"
