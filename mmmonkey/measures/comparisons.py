"""Comparing n-gram frequencies, between two orders in one text or two texts at one order."""

from collections.abc import Iterable
from itertools import combinations
from math import nan, sqrt
from typing import Annotated, NamedTuple, Unpack

import numpy as np

from ..building.options import IndexingOptions
from ..errors import UsageError, WrongTypeError
from ..index.scans.ngram_counts import ngram_blocks, window_counts
from ..messages import worded
from ..support.argument_checks import whole_number
from ..support.arrays import Array
from ..support.table import Table
from ..support.threads import in_parallel, thread_count
from ..verbs.option import MOST_ROWS, Option, Threads, order_option
from ..verbs.signature import checked, shows_keywords
from .measured_text import SOURCES, MeasuredText, TextSources, opened, paths_of
from .ngram_pair import Pair, total_of

USUAL_TOP = 10
ORDER = order_option("Compare the texts at this order.", least=1, most=2**60)
Top = Annotated[
    int,
    Option(
        "The number of distinguishing n-grams, or keywords, to show.", "K", least=0, limit=MOST_ROWS
    ),
]


class OrderComparison(NamedTuple):
    """How well a text's n-grams at one order are predicted by those of a lower order."""

    source: str
    lower: int
    order: int
    correlation: float  # between the observed counts and those that the lower order predicts
    divergence: float  # Kullback-Leibler, in bits per n-gram
    distinct: int
    rules: str


class Telling(NamedTuple):
    """An n-gram that helps to tell two texts apart."""

    text: str
    first: int  # its count in the first text
    second: int
    favours: str  # the text in which it is more frequent
    bits: float  # its contribution to the divergence


class Comparison(NamedTuple):
    """The similarity of two texts' n-gram frequencies at one order."""

    first: str
    second: str
    order: int
    correlation: float  # over the n-grams that occur in either text
    divergence: float  # Jensen-Shannon, in bits, from 0 to 1
    distinct: int
    rules: str
    telling: Table[Telling]


@shows_keywords
def compare_orders(
    sources: TextSources,
    orders: Iterable[int] = (2, 4),
    *,
    threads: int | None = None,
    **options: Unpack[IndexingOptions],
) -> Table[OrderComparison]:
    """Measure how well the lower order predicts the higher, for each source and pair of orders."""
    if not np.iterable(orders):
        raise WrongTypeError("The orders must be a list, such as [2, 4].")
    chosen = sorted({whole_number("order", order, 1, 2**60) for order in orders})
    if len(chosen) < 2:
        raise UsageError("A comparison of orders needs two different ones, such as 2,4.")
    with opened(sources, threads, options) as texts:
        pairs, workers = list(combinations(chosen, 2)), thread_count(threads)
        rows = (_two_orders(text, *pair, workers) for text in texts for pair in pairs)
        return Table(rows, paths_of(texts))


@checked
def compare(
    sources: Annotated[TextSources, SOURCES],
    order: Annotated[int, ORDER] = 2,
    *,
    top: Top = USUAL_TOP,
    threads: Threads = None,
    **options: Unpack[IndexingOptions],
) -> Table[Comparison]:
    """Compare the n-grams of each pair of sources, and list the `top` that differ most."""
    with opened(sources, threads, options) as texts:
        if len(texts) < 2:
            raise UsageError(
                "A comparison needs two texts, or"
                f" {worded('use compare_orders.', '--orders such as 2,4.')}"
            )
        rows = (_two_texts(*pair, order, top) for pair in combinations(texts, 2))
        return Table(rows, paths_of(texts))


class _Moments:
    """Running means and co-moments of two variables, accumulated block by block."""

    def __init__(self) -> None:
        self.count, self._means, self._products = 0, np.zeros(2), np.zeros((2, 2))

    def add(self, *columns: Array) -> None:
        if size := len(columns[0]):
            values = np.array(columns, float)
            means = values.mean(axis=1)
            shift, share = means - self._means, size / (self.count + size)
            values -= means[:, None]
            self._products += np.einsum("ik,jk", values, values)
            self._products += np.outer(shift, shift) * self.count * share
            self._means += shift * share
            self.count += size

    def correlation(self) -> float:
        """Return Pearson's correlation, or NaN if either variable is constant."""
        spreads = self._products.diagonal()
        if (spreads <= 1e-24 * self.count * self._means**2).any():
            return nan
        return float(np.clip(self._products[0, 1] / sqrt(spreads.prod()), -1, 1))


def _two_orders(text: MeasuredText, lower: int, order: int, threads: int) -> OrderComparison:
    reader, moments, divergence = text.index.reader, _Moments(), 0.0
    total, lower_total = total_of(text, order), total_of(text, lower)

    def with_chances(block: tuple[Array, Array]) -> tuple[Array, Array]:
        """Return each n-gram's count, and its log2 probability under the lower order's model."""
        counts, grams = block
        windows = window_counts(reader, grams, lower)
        contexts = window_counts(reader, grams[:, 1:-1], lower - 1, continued=True)
        with np.errstate(all="ignore"):
            bits = np.log2(windows).sum(axis=1) - np.log2(contexts).sum(axis=1)
        return counts, bits - np.log2(lower_total)

    with np.errstate(all="ignore"):
        for counts, bits in in_parallel(with_chances, ngram_blocks(reader, order), threads):
            moments.add(counts, total * np.exp2(bits))
            divergence += float((counts / total * (np.log2(counts / total) - bits)).sum())
        figures = moments.correlation(), max(divergence, 0.0), moments.count
    return OrderComparison(text.name, lower, order, *figures, reader.rules.describe())


def _two_texts(first: MeasuredText, second: MeasuredText, order: int, top: int) -> Comparison:
    pair, moments, divergence = Pair(first, second, order), _Moments(), 0.0

    def bits_of(counts: Array) -> Array:
        """Return each n-gram's contribution to the divergence, and update the running totals."""
        nonlocal divergence
        moments.add(*counts.T)
        shares = counts / pair.totals
        ratios = shares / shares.mean(axis=1, keepdims=True)
        bits = (shares * np.log2(np.where(shares > 0, ratios, 1))).mean(axis=1)
        divergence += float(bits.sum())
        return np.asarray(bits[None])

    [best] = pair.best(bits_of, 1, top)
    telling: Table[Telling] = Table()
    for label, (a, b), bits in best:
        favoured = first if a / pair.totals[0] > b / pair.totals[1] else second
        telling.append(Telling(label, a, b, favoured.name, bits))
    figures = moments.correlation(), min(max(divergence, 0.0), 1.0), moments.count
    rules = first.index.reader.rules.describe()
    return Comparison(first.name, second.name, order, *figures, rules, telling)
