"""The verb `novelty`: how much of a text is new, at each order (Merrill and others, 2024)."""

from collections.abc import Iterable
from operator import length_hint
from typing import Annotated, Any, NamedTuple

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
from ..verbs.answer import Answer
from ..verbs.cells import Share
from ..verbs.option import Kind, Option, Threads
from ..verbs.signature import checked
from ..verbs.verb import AS_WORDS, verb
from .measured_text import PlotPath
from .order_range import MaxOrder, MinOrder, order_range, ranged_option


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
        counts = np.zeros((2, len(orders)), np.int64)
        for text in some:
            passage = Passage(reader, reader.rules.as_document(text))
            for lengths, _ in passage.matches(STEP):  # of the match that ends at each token
                counts[0] += len(lengths) - np.sort(lengths).searchsorted(orders)
            counts[1] += (passage.tokens + 1 - orders).clip(0)
        return counts

    given = (item.text for item in items_in(several("texts", texts)))
    each = in_parallel(
        counted, in_groups(given, lambda t: length_hint(t) + 1, STEP), thread_count(threads)
    )
    old, ngrams = sum(each, counted([])).tolist()
    shares = [(n - seen) / n if n else None for seen, n in zip(old, ngrams, strict=True)]
    paths = texts.paths if isinstance(texts, TestFiles) else []
    return Table(map(Novelty, orders.tolist(), shares, ngrams), [*reader.file_paths, *paths])


@verb("train.mmk samples.txt -n 1-12 --plot novelty.png", extends=novelty, stand_in=AS_WORDS)
def answer(
    index: Index,
    texts: Annotated[
        Iterable[TextOrIds], Option("The text to measure.", "FILE", Kind.TEXTS, argument=True)
    ],
    order: Annotated[int | tuple[int, int] | None, ranged_option("1-12")] = None,
    plot: PlotPath = None,
    **options: Any,
) -> Answer:
    """Give the share of a text's n-grams that the corpus lacks.

    A file is cut into documents as the index's input was, unless the options say otherwise.
    """
    if plot is not None:
        from . import plots

        paths = texts.paths if isinstance(texts, TestFiles) else []
        plots.check_plot_path(plot, [*index.reader.file_paths, *paths])  # before the work is done
    table = novelty(index, texts, **options | order_range(order))
    if plot is not None:
        plots.plot(table, plot)
    cells = {"novel": lambda share: "" if share is None else Share(share)}
    return Answer.of(Novelty._fields, table, cells=cells)
