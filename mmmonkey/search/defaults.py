"""The lengths that hold unless others are given. Letters and bytes need more than words do."""

from ..index import CorpusReader
from ..support.argument_checks import whole_number

LONGEST = 2**56  # so that a kernel can add it to any position


def least_length(reader: CorpusReader, given: int | None) -> int:
    """Of a match or a repeat. Contamination is commonly measured by 13 words, or 50 letters."""
    if given is None:
        return 50 if reader.rules.traits.is_small else 13
    return whole_number("length", given, 1, LONGEST)


def usual_width(reader: CorpusReader) -> int:
    """The tokens on each side of a hit."""
    return 40 if reader.rules.traits.is_small else 8
