"""What all of a file's parts share."""

from typing import NamedTuple

from ...support.arrays import Array


class TokenFile(NamedTuple):
    tokens: Array
    document_starts: Array
    order: int
    symbols: int  # the greatest
    longest_document: int
