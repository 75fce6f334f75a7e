"""The plain monkey, which draws each token by its frequency after the preceding n - 1 tokens."""

from bisect import bisect_left
from collections.abc import Iterator

from ..index import CorpusReader
from ..index.queries._monkey import Monkey
from ..support.arrays import Symbols

BLOCK = 1 << 12  # tokens


class MonkeySampler:
    def __init__(self, reader: CorpusReader, order: int, prompt: Symbols) -> None:
        self._rows, self._order = reader.suffix_array, min(order, reader.longest_document + 2)
        ending = prompt[max(len(prompt) - order + 1, 0) :]
        self._context = self._known_ending(ending) if prompt else None
        # Where no document has an n-gram of this order, start from one of the longest there are.
        self._opening = min(order, reader.longest_document)

    def write(self, length: int, seed: int) -> Iterator[Symbols]:
        monkey = Monkey(self._rows, seed, self._order - 1)
        if self._context is None:
            text, shown = monkey.opening(self._opening, min(self._opening, length)), 0
        else:
            text, shown = self._context[:], len(self._context)
        while True:
            wanted = min(length - (len(text) - shown), BLOCK)
            stuck = monkey.write(text, wanted) < wanted
            yield text[shown:]
            length -= len(text) - shown
            if stuck or not length:
                return
            del text[: -self._order]
            shown = len(text)

    def _known_ending(self, context: Symbols) -> Symbols:
        """Return the context if it occurs, or else its longest suffix with a continuation."""
        monkey = Monkey(self._rows, 0, 0)
        if monkey.knows(context):
            return context
        # If a suffix has a continuation, so does every shorter one, which allows a binary search.
        goes_on = monkey.can_continue
        return context[bisect_left(range(len(context)), True, key=lambda i: goes_on(context[i:])) :]
