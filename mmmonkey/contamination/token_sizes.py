"""The sizes of tokens, so that one length of text means the same in every unit and script."""

from typing import NamedTuple

import numpy as np

from ..index.queries.numbered_texts import NumberedTexts
from ..support.arrays import Array, between, totals

# What each byte of UTF-8 adds to a text. A Chinese, Japanese or Korean character counts twice.
BYTES = np.arange(256)
IS_WIDE = (BYTES >= 0xE3) & (BYTES <= 0xED)
LETTERS = 2 * IS_WIDE
LETTERS[
    [*range(ord("A"), ord("Z") + 1), *range(ord("a"), ord("z") + 1), *range(0xC3, 0xE2), 0xF0]
] = 1
CHARACTERS = np.maximum(LETTERS, (ord(" ") < BYTES) & (BYTES >> 6 != 0b10))
LETTERS_A_WORD = 4


class TokenSizes(NamedTuple):
    """What each token of some texts adds to them."""

    characters: Array  # with one for the gap before each word
    letters: Array
    words: Array  # a sign is a word, and so is a Chinese character
    letters_of_number: Array
    of_a_word: int  # in tokens, roughly


def token_sizes(texts: NumberedTexts) -> TokenSizes:
    numbers, ones = texts.numbers, np.ones(len(texts.numbers), bool)
    if texts.spellings is None:  # an id stands for a word
        table = np.full(numbers.max(initial=0) + 1, LETTERS_A_WORD)
        return TokenSizes(table[numbers] + 1, table[numbers], ones, table, 1)
    words = texts.spellings.words
    data, spans = np.asarray(words.spellings), between(np.array(words.bounds, np.int64))
    of_characters, of_letters, of_wide, of_blanks = (
        np.append(0, totals(table[data], spans)).astype(np.int32)
        for table in (CHARACTERS, LETTERS, IS_WIDE, ord(" ") >= BYTES)
    )
    characters, letters, is_wide = of_characters[numbers], of_letters[numbers], of_wide[numbers] > 0
    is_first, is_small = characters > 0, texts.rules.traits.is_small
    if is_small:
        follows_blank = np.append(True, of_blanks[numbers] > 0)
        follows_blank[texts.bounds] = True
        is_first &= follows_blank[:-1] | is_wide | (letters == 0)
    of_a_word = LETTERS_A_WORD + 1 if is_small else 1
    return TokenSizes(characters + (is_first & ~is_wide), letters, is_first, of_letters, of_a_word)
