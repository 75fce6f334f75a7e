"""A stretch of tokens, rewritten so that its suffixes sort alone as they would in the whole text.

A stretch may end inside a document. Let z be the token at the cut. Each z before the cut stays z if
its suffix is less than the suffix at the cut, and becomes z + 2 if it is greater. Symbols above z
move up by 2, and z + 1 is appended, to stand for all the text that follows. No comparison then
needs to look past the cut, however the text repeats.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...support.arrays import Array
from ._cut_order import compare_with_cut

STEP = 1 << 18
ADDED_SYMBOLS = 2


class Stretch(NamedTuple):
    tokens: Array
    pivot: int  # z, or 0 if the stretch ends with a document
    greater: Array  # for each position, 1 if its suffix is greater than the one at the cut

    def pieces(self) -> Iterator[Array]:
        for start in range(0, len(self.tokens), STEP):
            piece = self.tokens[start : start + STEP]
            if self.pivot:
                piece = piece + 2 * self.greater[start : start + STEP].astype(np.uint32)
            yield piece
        if self.pivot:
            yield np.array([self.pivot + 1], np.uint32)


def cut_near(tokens: Array, position: int, reach: int = 0) -> int:
    """Return the first position after a document end within `reach`, or else `position`.

    A cut never separates a document's end marker from its last token.
    """
    ends = tokens[position - 1 : position + reach + 1] == 0
    return position + int(ends.argmax())


class Stretcher:
    """Makes a `Stretch` of the tokens between two cuts. Threads may share it."""

    def __init__(self, tokens: Array) -> None:
        self._tokens = tokens
        # The last periodic run that was followed to its end, which many cuts may fall in.
        self._followed = 0, 0, 0  # its period, a position in it, and its end

    def stretch(self, start: int, stop: int) -> Stretch:
        """Return the stretch from `start` to `stop`, both of which must be valid cuts."""
        tokens = self._tokens
        if not tokens[stop - 1]:
            return Stretch(tokens[start:stop], 0, np.empty(0, np.uint8))
        greater, period = compare_with_cut(tokens[start:], stop - start)
        if period:
            end = self._end_of_run(stop, period)
            # A 2 marks a suffix that differs from the cut's only where the run ends.
            if tokens[end - period] > tokens[end]:
                np.minimum(greater, 1, out=greater)
            else:
                greater &= 1
        return Stretch(tokens[start:stop], int(tokens[stop]), greater)

    def _end_of_run(self, position: int, period: int) -> int:
        known_period, start, end = self._followed
        if period != known_period or not start <= position < end:
            end = position
            while True:
                ahead = self._tokens[end : end + STEP]
                differs = ahead != self._tokens[end - period :][: len(ahead)]
                if differs.any():
                    break
                end += STEP
            end += int(differs.argmax())
            self._followed = period, position, end
        return end
