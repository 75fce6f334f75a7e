"""The bytes that symbols stand for, by which tokens are found in the original text."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ...support.arrays import bounds_of
from .._words import Vocabulary


class Spellings(NamedTuple):
    """The bytes of some symbols, with what it takes to find those in a text."""

    words: Vocabulary
    are_subwords: bool = False
    marks_words: bool = False  # a space that starts a token only says that a word starts there
    unknown_words: bool = False  # the unknown token, which spells nothing, stands for a whole word
    stand_apart: bool = False  # no token is a part of the character before it

    @classmethod
    def of(cls, words: Sequence[bytes]) -> Self:
        data = np.frombuffer(b"".join(words), np.uint8)
        return cls(Vocabulary(data, bounds_of(words).view(np.uint64)))
