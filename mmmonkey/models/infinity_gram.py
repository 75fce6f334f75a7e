"""The infinity-gram model, which predicts from the longest context that occurs in the corpus."""

from typing import Any

from ..index import Index
from ..index.readers.context_tree import plain_tree
from ._longest_context import Longest, Topped
from ._predictor import Predictor
from .kneser_ney import KneserNey
from .model import Model

# Tuned on validation text; docs/models.md says which.
BASE_ORDER = 12
PRIOR, DECAY = 3000.0, 2.0


class Infinity(Model):
    """The infinity-gram model, which predicts from the longest context that occurs in the corpus.

    By default it is Kneser-Ney, interpolated with any longer context by that context's length and
    count. Unsmoothed, it matches infini-gram, and most unseen texts have a token of probability 0.
    """

    def __init__(self, index: Index, smoothed: bool = True, *, threads: int | None = None) -> None:
        super().__init__(index, threads)
        self._base = KneserNey(index, BASE_ORDER, threads=threads) if smoothed else None

    def predictor(self) -> Predictor:
        reader = self.index.reader
        longest = Longest(plain_tree(reader), reader.longest_document, False)
        return Topped(self._base.predictor(), longest, PRIOR, DECAY) if self._base else longest

    @property
    def entropy(self) -> float:
        return 0.0  # with enough context, a corpus predicts itself

    def __reduce__(self) -> tuple[Any, ...]:
        return Infinity, (self.index, self._base is not None)
