"""Finding the offsets of a tokenizer's tokens in a text, which `tokenizers` 1.x does not report.

Tokens that reproduce the text byte for byte are located by their lengths. Others are located by
their *ink*: their number of bytes other than spaces. A character's ink is that of the tokens which
it yields alone, so it reflects whatever the tokenizer lowercases, strips or drops.
"""

import sys
from functools import cached_property

import numpy as np

from ...errors import InputError
from ...support.arrays import Array
from ..characters import code_points
from .subword_table import SubwordTable
from .tokenizer import Tokenizer

WORD = r"[^ \n]+|\n"
ALONE = r"\p{P}!-/:-@\[-`{-~\p{Ideographic}"
BERT_WORD = rf"[^ \n{ALONE}]+|[^ ]"  # if any part of it is unknown, the whole word is


class Aligner:
    """A thread-safe finder of token offsets, for one tokenizer."""

    def __init__(self, tokenizer: Tokenizer, subwords: SubwordTable) -> None:
        self._tokenizer, self._subwords = tokenizer, subwords

    def starts(self, text: str, ids: Array) -> Array:
        """Return each token's start in characters, given the ids of the whole text."""
        data, spelled = text.encode(), self._subwords.texts.spell(ids)
        if spelled not in (data, b" " + data):
            return self._by_ink(text, ids)
        starts = np.maximum(_before(self._subwords.lengths[ids]) + len(data) - len(spelled), 0)
        if len(data) == len(text):
            return np.asarray(starts)
        characters = np.flatnonzero(np.frombuffer(data, np.uint8) & 0xC0 != 0x80)
        return np.asarray(characters.searchsorted(starts, "right") - 1)

    def _by_ink(self, text: str, ids: Array) -> Array:
        inked = np.append(0, self._ink_of_characters(text).cumsum())
        ink = self._subwords.ink[ids]
        before, last = _before(ink), np.array(len(text) - 1)
        if ink.sum() != inked[-1] and text.strip(" "):
            before, last = self._word_by_word(text, ids, inked)
        return np.asarray(np.minimum(inked.searchsorted(before, "right") - 1, last))

    def _word_by_word(self, text: str, ids: Array, inked: Array) -> tuple[Array, Array]:
        """Return the text's ink before each token, and the last character of the token's word.

        Tokens have less ink than their word if an unknown token stands for several characters. The
        missing ink is divided equally among the word's unknown tokens.
        """
        import regex

        ink = self._subwords.ink[ids]
        for pattern in [BERT_WORD, WORD] if self._subwords.marks_insides else [WORD]:
            found = list(regex.finditer(pattern, text))
            kept = self._ink_of_texts([word[0] for word in found])
            if kept.sum() == ink.sum():
                break
        (starts, ends), before = np.array([word.span() for word in found]).T, _before(ink)
        word = np.minimum(kept.cumsum().searchsorted(before, "right"), len(kept) - 1)
        unknowns = np.append(0, np.cumsum(ids == self._subwords.unknown))
        first, after = (unknowns[word.searchsorted(word, side)] for side in ("left", "right"))
        lost = np.maximum(inked[ends] - inked[starts] - kept, 0)[word]
        before += (inked[starts] - _before(kept))[word]
        before += lost * (unknowns[:-1] - first) // np.maximum(after - first, 1)
        return before, ends[word] - 1

    def _ink_of_texts(self, texts: list[str]) -> Array:
        places = {text: place for place, text in enumerate(set(texts))}
        ids, sizes = self._tokenizer.encode_flat(list(places))
        totals = np.append(0, self._subwords.ink[ids].cumsum())[sizes.cumsum()]
        return np.asarray(np.diff(totals, prepend=0)[list(map(places.__getitem__, texts))])

    def _ink_of_characters(self, text: str) -> Array:
        points, table = code_points(text), self._characters
        for point in np.unique(points[table[points] < 0]).tolist():
            try:
                [table[point]] = self._ink_of_texts([chr(point)])
            except InputError:  # a vocabulary of whole words, with no unknown token
                table[point] = len(chr(point).encode())
        return np.asarray(table[points])

    @cached_property
    def _characters(self) -> Array:
        """A cache of each code point's ink, with -1 for those not yet seen."""
        return np.full(sys.maxunicode + 1, -1, np.int16)


def _before(sizes: Array) -> Array:
    return np.asarray(sizes.cumsum() - sizes)
