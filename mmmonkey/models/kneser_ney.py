"""Smoothed models of a fixed order: Kneser-Ney, and the fallback model of the exercises."""

from typing import Any

import numpy as np

from ..index import Index
from ..index.readers.context_tree import anchored_tree
from ..support.argument_checks import whole_number
from ..support.arrays import Array
from ._kneser_ney import Smoothed, Smoothing
from ._predictor import Predictor
from ._smoothed_scorer import SmoothedScorer
from .frequent_contexts import statistics_of
from .model import Model

USUAL_DISCOUNTS = 0, 0.5, 1, 1.5  # the same as KenLM's `--discount_fallback`


class SmoothedModel(Model):
    """A model of a fixed order. Creating one scans the corpus, unless its side file exists."""

    name: str

    def __init__(self, index: Index, order: int | None = None, *, threads: int | None = None):
        super().__init__(index, threads)
        reader = index.reader
        reader.require_full_form()
        self.order = reader.order if order is None else whole_number("order", order, 1)
        # No n-gram is longer than a document with its start and end.
        self.depth = min(self.order, reader.longest_document + 2)
        self.statistics = statistics_of(reader, self.name, self.depth, self._threads)
        tree = anchored_tree(reader, self._threads)
        self.smoothing = Smoothing(
            tree, self.depth, *self.statistics.trie, self._discounts(), reader.vocabulary
        )

    def predictor(self) -> Predictor:
        return Smoothed(self.smoothing)

    def scorer(self) -> SmoothedScorer:
        return SmoothedScorer(self.smoothing)

    @property
    def entropy(self) -> float:
        return self.statistics.entropy

    def _discounts(self) -> Array | None:
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.index, self.order)


class Fallback(SmoothedModel):
    """A backoff model. A context with n continuations reserves min(1/n, 1/2) for unseen tokens."""

    name = "fallback"


class KneserNey(SmoothedModel):
    """An interpolated modified Kneser-Ney model, estimated as KenLM estimates it."""

    name = "kneser-ney"

    def _discounts(self) -> Array:
        """Estimate Chen and Goodman's discounts, with defaults where undefined or not positive."""
        n, counts = self.statistics.histogram[:, 1:5].astype(float), np.arange(1, 4)
        with np.errstate(divide="ignore", invalid="ignore"):
            y = n[:, :1] / (n[:, :1] + 2 * n[:, 1:2])
            estimates = np.insert(counts - (counts + 1) * y * n[:, 1:] / n[:, :3], 0, 0, axis=1)
        sound = (estimates[:, 1:] > 0).all(axis=1) & (n[:, :3] > 0).all(axis=1)
        return np.where(sound[:, None], estimates, USUAL_DISCOUNTS)
