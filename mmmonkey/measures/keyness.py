"""Keyness: the words and n-grams that distinguish one corpus from another."""

from typing import Annotated, NamedTuple, Unpack

import numpy as np

from ..building.options import IndexingOptions
from ..statistics.association import log_likelihood
from ..support.arrays import Array
from ..support.table import Table
from ..verbs.signature import checked
from .comparisons import ORDER, USUAL_TOP, Top
from .measured_text import TextSource, opened, paths_of
from .ngram_pair import Pair

UNSEEN = 0.5  # replaces a count of 0 in a ratio, following Hardie


class Keyword(NamedTuple):
    """An n-gram that is more characteristic of one text than of another."""

    text: str
    first: int  # its count in the first text
    second: int
    favours: str  # the text in which it is more frequent
    keyness: float  # the log-likelihood, G²
    log_ratio: float  # log2 of its rate in the first text over that in the second


@checked
def keyness(
    first: TextSource,
    second: TextSource,
    order: Annotated[int, ORDER] = 1,
    *,
    top: Top = USUAL_TOP,
    threads: int | None = None,
    **options: Unpack[IndexingOptions],
) -> Table[Keyword]:
    """List the `top` n-grams most characteristic of the first text, and then those of the second.

    Texts are split into words, unless the other is an index of letters or the options say
    otherwise.
    """
    with opened([first, second], threads, options, "word") as texts:
        pair = Pair(texts[0], texts[1], order)

        def scores(counts: Array) -> Array:
            row, total = counts.sum(axis=1), pair.totals.sum()
            signed = log_likelihood(counts[:, 0], row, pair.totals[0], total)
            return np.stack([signed, -signed])

        rows = []
        for text, best in zip(texts, pair.best(scores, 2, top), strict=True):
            for label, (a, b), score in best:
                rates = np.maximum([a, b], UNSEEN) / pair.totals
                ratio = float(np.log2(rates[0] / rates[1]))
                rows.append(Keyword(label, a, b, text.name, score, ratio))
        return Table(rows, paths_of(texts))
