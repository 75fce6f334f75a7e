"""Default lengths, which are longer for letters and bytes than for words."""

from typing import Annotated

from ..index import CorpusReader
from ..verbs.option import Option

LONGEST = 2**56  # so that a kernel can add it to any position
WIDEST_SERVED = 10_000  # tokens on each side of a hit
# Contamination is commonly measured by 13 words, or by 50 letters.
OF_WORDS, OF_LETTERS = 13, 50

MinLength = Annotated[
    int | None,
    Option(
        "The shortest match that counts, in tokens.",
        "L",
        usual=f"{OF_WORDS}; {OF_LETTERS} letters or bytes",
        least=1,
        most=LONGEST,
        noun="length",
    ),
]


def least_length(reader: CorpusReader, given: int | None) -> int:
    return given or (OF_LETTERS if reader.rules.traits.is_small else OF_WORDS)


def usual_width(reader: CorpusReader) -> int:
    """Return the default number of tokens to show on each side of a hit."""
    return 40 if reader.rules.traits.is_small else 8
