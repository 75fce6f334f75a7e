"""Matching a phrase regardless of its case, its spacing or a possessive ending."""

import html
import json
import re
import sys
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from urllib.parse import unquote

import numpy as np
import regex

from ...errors import UsageError
from ...support.arrays import Array
from ...text.batch import Given
from ...text.characters import code_points
from ...text.normal_forms import normalized
from ...text.rules import CURLY_APOSTROPHES, CURLY_QUOTES, LIKE_APOSTROPHES
from ...text.units.character_classes import UNSPACED
from ._phrase_filter import FILTER_BITS, may_hold, place_in_filter

OPENING = 8  # how many bytes of a phrase's letters the prefilter looks for
APOSTROPHES = CURLY_APOSTROPHES + LIKE_APOSTROPHES
ALIKE = dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(CURLY_QUOTES, '"')
UNSEEN = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
# Korean attaches particles to a name, so as in unspaced scripts a phrase may end anywhere.
LETTER = rf"(?:(?!{UNSPACED}|\p{{Hangul}})[\p{{L}}\p{{M}}])"
PARTS = regex.compile(rf"{LETTER}+|\p{{N}}+|\S")
# Next to a letter, these marks count as spacing. A full name may be typed as a possessive.
SPACING = regex.compile(r"(?<=\S\s+\p{L}+)'s\s*$|(?<=[\p{L}\p{M}])[\p{Pd}_.,']|_(?=\p{L})")
WORD, LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]"), regex.compile(r"[\p{L}\p{M}]")
GAP = r"[^\p{L}\p{M}\p{N}]"
# A telephone or account number, whose digits people group in any way.
GROUPING = r"[\s\p{Pd}()./]"
LONG_NUMBER = regex.compile(rf"\+?{GROUPING}*(?:\d{GROUPING}*){{7,}}")
# Escapes in JSON and code, HTML entities, percent-encoding, and terminals' colour codes.
ESCAPE = re.compile(
    r"(?:\\+(?:[nrt]|u[0-9a-fA-F]{4}))+|&#?\w+;|(?:%[0-9a-fA-F]{2})+|\x1b\[[0-9;]*m"
)


def unescaped(text: str) -> str:
    if not ("\\" in text or "&" in text or "%" in text or "\x1b" in text):  # far faster than `sub`
        return text
    return ESCAPE.sub(lambda found: _meaning(found[0]), text)


@lru_cache(1 << 12)
def _meaning(escape: str) -> str:
    match escape[0]:
        case "\\":  # JSON inside JSON doubles its backslashes
            return str(json.loads('"' + re.sub(r"\\+", r"\\", escape) + '"'))
        case "&":
            return html.unescape(escape)
        case "%":
            return unquote(escape)
    return ""


def folded(text: str) -> str:
    """Fold case and Unicode forms, unify quotation marks, and drop invisible characters."""
    if text.isascii():
        return text.lower().replace("`", "'")
    for old, new in ALIKE.items():
        text = text.replace(old, new)
    text = normalized("NFKD", normalized("NFKD", UNSEEN.sub("", text)).casefold())
    return normalized("NFC", text.replace("i\u0307", "i").replace("ı", "i"))


def letters_of(text: str) -> str:
    """Return only the letters and digits of a folded text."""
    return "".join(filter(str.isalnum, normalized("NFKD", text)))


class TakedownPhrase:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        text = folded(typed)
        self._is_number = LONG_NUMBER.fullmatch(text) is not None
        self._parts: list[str] = (
            regex.findall(r"\d", text) if self._is_number else PARTS.findall(SPACING.sub(" ", text))
        )
        if not self._parts:
            raise UsageError("A phrase to remove needs at least one token.")
        self.letters = letters_of("".join(self._parts)).encode()
        self.is_one_word = len(self._parts) == 1
        self._longest = max(self._parts, key=len)

    def is_in(self, text: str) -> bool:
        """Return whether the phrase occurs in a text, which must already be folded."""
        return self._longest in text and self._pattern.search(text) is not None

    @cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        parts = self._parts
        pattern = regex.escape(parts[0])
        if kind := _kind(parts[0]):  # a search is faster with the lookbehind after the word
            pattern += f"(?<!{kind}{pattern})"
        for before, part in pairwise(parts):
            between = GROUPING + "{0,3}" if self._is_number else _between(before, part)
            pattern += between + regex.escape(part)
        return regex.compile(pattern + (f"(?!{kind})" if (kind := _kind(parts[-1])) else ""))


class QuickTest:
    """A prefilter that passes every text that contains one of the phrases, and few others."""

    def __init__(self, phrases: Sequence[TakedownPhrase]) -> None:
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
        """Add a text's characters to the table. Any text with an unknown character passes."""
        points = code_points(text)
        for point in set(points[self._table[points] == 0].tolist()):
            letters = letters_of(folded(chr(point))).encode()
            self._table[point] = (
                int.from_bytes(letters + b"\1", "little") if len(letters) < 8 else 0
            )


@lru_cache(1 << 12)
def _kind(part: str) -> str:
    """Return a pattern for the characters that must not be adjacent to this part."""
    if part.isnumeric() and not part.isalpha():
        return r"\p{N}"
    return LETTER if regex.match(LETTER, part) else ""


def _between(before: str, after: str) -> str:
    """Return the pattern between two parts. Signs must be as typed, and numbers kept apart."""
    words = sum(WORD.match(part) is not None for part in (before, after))
    if words == 2:
        return GAP + ("+" if before.isdecimal() and after.isdecimal() else "*")
    return r"[\s\p{Pd}_.,']*" if LETTERS.match(before) or LETTERS.match(after) else r"\s*"
