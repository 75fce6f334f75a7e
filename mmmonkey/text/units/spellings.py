"""The bytes that symbols stand for, which are used to align tokens with the original text."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ...support.arrays import bounds_of
from .._words import Vocabulary


class Spellings(NamedTuple):
    """The bytes of some symbols, and the flags that are needed to find them in a text."""

    words: Vocabulary
    are_subwords: bool = False
    marks_words: bool = False  # a token's leading space only marks the start of a word
    unknown_words: bool = False  # the unknown token, which has no text, stands for a whole word
    stand_apart: bool = False  # a token is never part of the preceding character

    @classmethod
    def of(cls, words: Sequence[bytes]) -> Self:
        data = np.frombuffer(b"".join(words), np.uint8)
        return cls(Vocabulary(data, bounds_of(words).view(np.uint64)))
