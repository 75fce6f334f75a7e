"""Measuring how much of a sample is copied from the corpus."""

from array import array

from ..index import CorpusReader
from ..index.readers.context_tree import plain_tree
from ..models._longest_context import Longest
from ..models._predictor import Scorer
from ..support.arrays import Symbols


class CopyGauge:
    """Tracks the longest run of the added tokens that occurs in the corpus."""

    def __init__(self, reader: CorpusReader) -> None:
        self._scorer = Scorer(Longest(plain_tree(reader), reader.longest_document, False))
        self._longest = 0

    def add(self, symbols: Symbols) -> None:
        _, lengths = self._scorer.take(symbols, array("q"))
        self._longest = int(lengths.max(initial=self._longest))

    def finish(self) -> int:
        _, lengths = self._scorer.take(array("I"), array("q", [0]))
        return max(self._longest, int(lengths[0]))
