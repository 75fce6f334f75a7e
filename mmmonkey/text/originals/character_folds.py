"""Folding a character to keys that it shares with whatever text rules or a tokenizer make of it."""

import re
import unicodedata
from functools import cache, partial

from ..rules import CURLY_APOSTROPHES, CURLY_QUOTES, LIGATURES, LIKE_APOSTROPHES, NO_BREAK_SPACES
from ._token_aligner import Folds, Trait

ALIKE = {
    **dict.fromkeys(CURLY_APOSTROPHES + LIKE_APOSTROPHES, "'"),
    **dict.fromkeys(CURLY_QUOTES, '"'),
    **dict.fromkeys(NO_BREAK_SPACES, " "),
    "\r": "\n",
    "ς": "σ",
    "ſ": "s",
}


@cache
def folds(for_tokenizer: bool) -> Folds:
    return Folds(partial(_fold, for_tokenizer=for_tokenizer))


def _fold(point: int, for_tokenizer: bool) -> tuple[str, int]:
    """Return a character's keys, which are its letters without case or accents, and its traits."""
    character = chr(point)
    category = unicodedata.category(character)
    may_vanish = ("Cc", "Cf", "Cn", "Co") if for_tokenizer else ("Cc", "Cf")
    if (category in may_vanish and not character.isspace()) or character == "\ufffd":
        return "", 0
    is_spelled_out = for_tokenizer or re.match(f"[{LIGATURES}]", character)
    decomposed = partial(unicodedata.normalize, "NFKD" if is_spelled_out else "NFD")
    parts = decomposed(decomposed(ALIKE.get(character, character)).lower())
    keys = "".join(ALIKE.get(part, part) for part in parts if unicodedata.category(part) != "Mn")
    traits = {
        Trait.BLANK: character.isspace(),
        Trait.LETTER: (category[0] == "L" or category == "Nd") and character not in ALIKE,
        Trait.MARKED: len(keys) < len(parts),
        Trait.ALONE: category[0] == "P"
        or (character.isascii() and not character.isalnum())
        or unicodedata.name(character, "").startswith(("CJK UNIFIED", "CJK COMPATIBILITY")),
    }
    return keys, sum(trait for trait, holds in traits.items() if holds)
