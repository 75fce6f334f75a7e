"""Sorted lists of byte strings, collected and merged in bounded memory."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..support.arrays import Array
from ..support.spool import Scratch
from ._interner import Interner
from ._words import Vocabulary

MOST_NUMBERS = 0xF000_0000
BYTES_PER_WORD = 400  # memory used while merging, including the spelling


class Words(NamedTuple):
    """A list of byte strings, in which word i is `spellings[bounds[i]:bounds[i + 1]]`."""

    spellings: Array
    bounds: Array

    @property
    def size(self) -> int:
        return len(self.bounds) - 1

    def word(self, i: int) -> bytes:
        return self.spellings[self.bounds[i] : self.bounds[i + 1]].tobytes()

    def some(self, start: int, stop: int) -> "Words":
        return Words(self.spellings, self.bounds[start : stop + 1])

    def symbols_of(self, words: "Words") -> Array:
        """Return a 0, then the rank in this sorted list, from 1, of each of the words."""
        return Vocabulary(*self).of_words(Vocabulary(*words))


def union(lists: Sequence[Words], at_once: int) -> Iterator[Words]:
    """Merge sorted lists, and yield the distinct words in pieces of up to about `at_once`."""
    step = at_once // len(lists) + 1
    while lists:
        last = min(words.word(min(step, words.size) - 1) for words in lists)
        interner, rests = Interner(), []
        for words in lists:
            # A list is unsorted only if damaged; taking at least one word still ensures progress.
            least = int(words.word(0) <= last or words.word(min(step, words.size) - 1) == last)
            taken = bisect_right(range(min(step, words.size)), last, least, key=words.word)
            interner.add(*words.some(0, taken))
            rests.append(words.some(taken, words.size))
        yield Words(*interner.sorted_words()[1:])
        lists = [words for words in rests if words.size]


class WordSpool:
    def __init__(self, scratch: Scratch) -> None:
        self._spellings, self._bounds = scratch.spool(np.uint8), scratch.spool(np.uint64)
        self._bounds.append(np.zeros(1))

    def append(self, words: Words) -> None:
        self._bounds.append(words.bounds[1:] + self._spellings.size)
        self._spellings.append(words.spellings)

    def mapped(self) -> Words:
        return Words(self._spellings.mapped(), self._bounds.mapped())


class Gatherer:
    """A vocabulary builder, which numbers words from 1 as they arrive and sorts them at the end.

    When its hash table outgrows `memory`, it spills the table to disk and starts a new one. So one
    word may get several numbers.
    """

    def __init__(self, scratch: Scratch, memory: int) -> None:
        self._scratch, self._memory = scratch, memory
        self._interner = Interner()
        self._sorted, self._numbers = WordSpool(scratch), scratch.spool(np.uint32)
        self._cuts = [0]

    def number(self, words: Words) -> Array:
        """Return a 0, then each word's provisional number."""
        if self._interner.footprint() > self._memory:
            self._spill()
        numbers = self._interner.add(*words)
        if self._cuts[-1] + len(self._interner) > MOST_NUMBERS:
            raise InputError("The corpus has too many different tokens for one index file.")
        numbers[1:] += self._cuts[-1]
        return numbers

    def finish(self) -> tuple[Words, Iterator[Array]]:
        """Return the sorted words and, in pieces, the final symbol for each provisional number."""
        self._spill()
        whole = spilled = self._sorted.mapped()
        numbers, extents = self._numbers.mapped(), list(pairwise(self._cuts))
        if len(extents) > 1:
            merged = WordSpool(self._scratch)
            lists = [spilled.some(*extent) for extent in extents]
            for piece in union(lists, self._memory // BYTES_PER_WORD):
                merged.append(piece)
            whole = merged.mapped()

        def places(start: int, stop: int) -> Array:
            table = np.arange(stop - start + 1, dtype=np.uint32)
            if whole is spilled:  # there was only one list, so no merge has moved its words
                found = table.copy()
            else:
                found = whole.symbols_of(spilled.some(start, stop))
            table[numbers[start:stop]] = found[1:]
            return table[1:]

        return whole, (places(*extent) for extent in extents)

    def _spill(self) -> None:
        if len(self._interner):
            numbers, spellings, bounds = self._interner.sorted_words()
            self._interner = Interner()
            self._sorted.append(Words(spellings, bounds))
            self._numbers.append(numbers)
            self._cuts.append(self._numbers.size)
