"""How much of a text is new, at each order (Merrill and others, 2024)."""

from collections.abc import Iterable
from operator import length_hint
from typing import NamedTuple

import numpy as np

from ..index import Index, reader_of
from ..index.queries.matching_statistics import STEP, Passage
from ..items import TestFiles, items_in
from ..statistics.ngram_entropy import checked_orders
from ..support.argument_checks import several
from ..support.arrays import Array
from ..support.table import Table
from ..support.threads import in_parallel, thread_count
from ..text.batch import in_groups
from ..text.units import TextOrIds
from ..verbs.option import Threads
from ..verbs.signature import checked
from .order_range import MaxOrder, MinOrder


class Novelty(NamedTuple):
    order: int
    novel: float | None  # the share of the texts' n-grams that the corpus lacks, if there are any
    ngrams: int  # in the texts, each as often as it occurs


@checked
def novelty(
    index: Index,
    texts: Iterable[TextOrIds],
    max_order: MaxOrder = 12,
    *,
    min_order: MinOrder = 1,
    threads: Threads = None,
) -> Table[Novelty]:
    """Give the share of some texts' n-grams that the corpus lacks, at each order of a range."""
    reader, (lowest, highest) = reader_of(index), checked_orders(min_order, max_order)
    orders = np.arange(lowest, highest + 1)

    def counted(some: list[TextOrIds]) -> Array:
        """Count the old n-grams of each order, and all of them."""
        passage = Passage(reader, *map(reader.rules.as_document, some))
        counts = np.zeros((2, len(orders)), np.int64)
        for lengths, _ in passage.matches(STEP):  # of the match that ends at each token
            counts[0] += len(lengths) - np.sort(lengths).searchsorted(orders)
        for size, texts in zip(*np.unique(passage.sizes, return_counts=True), strict=True):
            counts[1] += texts * (size + 1 - orders).clip(0)
        return counts

    given = (item.text for item in items_in(several("texts", texts)))
    each = in_parallel(
        counted, in_groups(given, lambda t: length_hint(t) + 1, STEP), thread_count(threads)
    )
    old, ngrams = sum(each, np.zeros((2, len(orders)), np.int64)).tolist()
    shares = [(n - seen) / n if n else None for seen, n in zip(old, ngrams, strict=True)]
    paths = texts.paths if isinstance(texts, TestFiles) else []
    return Table(map(Novelty, orders.tolist(), shares, ngrams), [*reader.file_paths, *paths])
