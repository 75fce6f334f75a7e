"""The obvious word boundaries: at punctuation, at numbers and at changes of script."""

import unicodedata
from collections import Counter
from collections.abc import Callable

import numpy as np

from ...support.arrays import Array
from ...text.units import Codec

MAIN, SIGN = 0, 1  # kinds of token. Digits, and every other script, also get a kind
# One Japanese word can mix kanji and hiragana, and the long-vowel mark goes with katakana.
ONE_SCRIPT = {"HIRAGANA": "CJK", "IDEOGRAPHIC": "CJK", "KATAKANA-HIRAGANA": "KATAKANA"}
EVERYWHERE = "LATIN", "DIGIT", "", None  # texts in any script have these
MAJORITY = 2 / 3  # of the remaining letters. With less, the alphabet itself mixes scripts


class Scripts:
    """Splits off what is not in the main script, unless that is Latin, which may use any signs."""

    def __init__(self, codec: Codec, sample: Array) -> None:
        self._kinds = np.zeros(1, np.int64)
        self._joins = codec.rules.traits.is_small  # otherwise each foreign word is already a token
        if codec.rules.traits.is_numeric:
            return
        scripts = list(map(_script_of, codec.spell(np.arange(1, codec.symbols + 1))))
        weights = Counter[str | None]()
        for script, count in zip(scripts, np.bincount(sample)[1:].tolist(), strict=False):
            weights[script] += count
        [(main, _)] = weights.most_common(1)
        letters = sum(count for script, count in weights.items() if script not in EVERYWHERE)
        if main not in EVERYWHERE and weights[main] > MAJORITY * letters:
            numbers = {main: MAIN, None: MAIN, "": SIGN}
            each = [numbers.setdefault(script, len(numbers)) for script in scripts]
            self._kinds = np.array([MAIN, *each, MAIN])

    def apart(self, text: Array) -> Array:
        """Return only the main script's tokens, with one 0 for each stretch of anything else."""
        own, is_kept = self._without_others(text)
        return own[is_kept]

    def around(self, cut: Callable[[Array], Array]) -> Callable[[Array], Array]:
        """Wrap `cut` so that it segments only the main script, and the rest is cut by script."""

        def starts(text: Array) -> Array:
            kinds, (own, is_kept) = self._kinds.take(text, mode="clip"), self._without_others(text)
            found = np.zeros(len(text), bool)
            found[is_kept] = cut(own[is_kept]) > 0
            goes_on = (kinds[1:] == kinds[:-1]) & (kinds[1:] != SIGN) & self._joins
            found[1:] |= ((kinds[1:] != MAIN) | (kinds[:-1] != MAIN)) & ~goes_on
            return found

        return starts

    def _without_others(self, text: Array) -> tuple[Array, Array]:
        is_other = self._kinds.take(text, mode="clip") != MAIN
        own = np.where(is_other, 0, text).astype(np.uint32)
        return own, ~(is_other & np.append(False, is_other[:-1]))


def _script_of(token: str) -> str | None:
    """Return a token's script: "" for a sign, or None for a mark, which goes with any script."""
    category = unicodedata.category(token[:1] or " ")
    if category[0] in "MC" and not token.isspace():
        return None
    if category[0] != "L":
        return "DIGIT" if category == "Nd" else ""
    script = unicodedata.name(token[0], "CJK").removeprefix("FULLWIDTH ").partition(" ")[0]
    return ONE_SCRIPT.get(script, script)
