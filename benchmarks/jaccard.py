"""Which texts have another that is so alike, by their runs of five words. Exact, and in Python."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil


class Neighbours:
    def __init__(self, texts: list[str], share: float) -> None:
        self._share, self._holders = share, defaultdict(list)
        self._sets = [frozenset(map(hash, runs_of(text.split()))) for text in texts]
        for number, runs in enumerate(self._sets):
            for run in runs:
                self._holders[run].append(number)

    def of(self, number: int) -> Iterator[int]:
        """Another set can lack only so many of this one's runs, so it has one of the rarest."""
        own = self._sets[number]
        most_lacking = len(own) - ceil(self._share * len(own) - 1e-9)
        rarest = sorted((self._holders[run] for run in own), key=len)[: most_lacking + 1]
        for other in set().union(*rarest) - {number}:
            shared = len(own & self._sets[other])
            if shared / (len(own) + len(self._sets[other]) - shared) >= self._share:
                yield other


def runs_of(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(5)), strict=False)
