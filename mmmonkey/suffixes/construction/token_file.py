"""The tokens and settings that all the parts of a file share while it is built."""

from typing import NamedTuple

from ...support.arrays import Array


class TokenFile(NamedTuple):
    tokens: Array
    document_starts: Array
    order: int
    symbols: int  # the greatest symbol
    longest_document: int
