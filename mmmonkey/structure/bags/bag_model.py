"""The bag model, which predicts a word class and then a word from that class."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from ...index import CorpusReader, Index
from ...models._predictor import Predictor
from ...models.kneser_ney import KneserNey
from ...models.model import Model
from ...statistics.symbol_samples import index_of_symbols
from ...support.arrays import Array
from ._bag_model import Bagged
from .bag_assignment import match_bags, shares_in_bags
from .bag_file import Bags, listed_bags


class BagModel(Model):
    """A class-based model: Kneser-Ney predicts the next bag, and the word is drawn from it.

    Creating one builds a temporary index of the corpus's sequence of bags.
    """

    def __init__(
        self, index: Index, bags: Bags, order: int | None = None, *, threads: int | None = None
    ) -> None:
        super().__init__(index, threads)
        reader, self.bags = index.reader, listed_bags(bags)
        numbers = match_bags(reader, self.bags).numbers
        order = reader.order if order is None else order
        # The model keeps the stream's file mapped, so it outlasts the temporary index.
        with bag_stream(reader, numbers, threads) as (stream, self._symbols):
            self._stream = KneserNey(stream, order, threads=threads)
        self.order, counts = self._stream.order, reader.symbol_counts()
        self._shares = shares_in_bags(counts, numbers)
        bits = -(counts[numbers > 0] * np.log2(self._shares[numbers > 0])).sum()
        self._downwrite_entropy = float(bits) / reader.tokens

    def predictor(self) -> Predictor:
        return Bagged(self._stream.predictor(), self._symbols, self._shares, *self._members)

    @cached_property
    def _members(self) -> tuple[Array, Array, Array]:
        """The symbols grouped by bag, each bag's bounds among them, and their cumulative shares."""
        members = np.argsort(self._symbols, kind="stable")
        bags = np.arange(self._stream.predictor().symbols + 2)
        sums = np.append(0, self._shares[members].cumsum())
        return members, self._symbols[members].searchsorted(bags), sums

    @property
    def entropy(self) -> float:
        return self._stream.entropy + self._downwrite_entropy

    def __reduce__(self) -> tuple[Any, ...]:
        return BagModel, (self.index, self.bags, self.order)


@contextmanager
def bag_stream(
    reader: CorpusReader, numbers: Array, threads: int | None
) -> Iterator[tuple[Index, Array]]:
    """Yield a temporary index of the corpus as bags, and a map from symbols to its symbols."""
    with index_of_symbols(map(numbers.take, reader.symbol_blocks()), threads) as stream:
        symbols = np.asarray(stream.reader.codec.encode(numbers))
        yield stream, np.where(numbers > 0, symbols, 0)
