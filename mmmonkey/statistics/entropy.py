"""Entropy at any order, treating the corpus as the whole population."""

from collections.abc import Iterator
from math import log2
from typing import NamedTuple

from ..contents import Contents
from ..errors import UsageError, whole_number
from ..index import Index, contents_of
from ..threads import thread_count
from .ngrams import tally_orders

# By Good and Turing, the share of singletons is the chance that the next n-gram is a new one.
UNDERSAMPLED = 0.1
ORDERS_PER_PASS = 4096
MOST_ORDERS = 1_000_000


class Entropy(NamedTuple):
    """Entropies are in bits."""

    order: int
    conditional: float  # of a token given the order - 1 before it
    block: float  # of the n-grams' frequencies
    difference: float  # `block`, less `block` at the order before
    ngrams: int
    distinct: int
    singletons: int
    singleton_share: float  # of `ngrams`
    undersampled: bool  # the figures describe this text's size more than its language
    h0: float  # log2 of the vocabulary


def entropy(index: Index, order: int | None = None, *, threads: int | None = None) -> Entropy:
    """The entropy at one order, by default the index's. One pass over the rows."""
    order = contents_of(index).settings.order if order is None else order
    return entropy_profile(index, order, min_order=order, threads=threads)[0]


def entropy_profile(
    index: Index, max_order: int, *, min_order: int = 1, threads: int | None = None
) -> list[Entropy]:
    """The entropy at each order of a range, in about the time that one takes."""
    contents = contents_of(index)
    first = whole_number("order", min_order, 1)
    last = whole_number("order", max_order, first)
    if last - first >= MOST_ORDERS:
        raise UsageError(f"One call gives at most {MOST_ORDERS:,} orders.")
    with contents.distrusting():
        return [
            row
            for start in range(first, last + 1, ORDERS_PER_PASS)
            for row in _rows(
                contents, start, min(start + ORDERS_PER_PASS - 1, last), thread_count(threads)
            )
        ]


def _rows(contents: Contents, first: int, last: int, threads: int) -> Iterator[Entropy]:
    # What the empty context gives, for order 1.
    context_weight, previous_block = contents.tokens * log2(contents.tokens), 0.0
    start = max(first - 1, 1)
    tallies = (column.tolist() for column in tally_orders(contents, start, last, threads))
    for order, (ngrams, distinct, singletons, weight, as_context) in enumerate(
        zip(*tallies, strict=True), start
    ):
        block = log2(ngrams) - weight / ngrams if distinct > 1 else 0.0
        conditional = max((context_weight - weight) / ngrams, 0.0) if distinct > 1 else 0.0
        share = singletons / ngrams if ngrams else 0.0
        if order >= first:
            yield Entropy(
                order,
                conditional if order > 1 else block,
                block,
                block - previous_block,
                ngrams,
                distinct,
                singletons,
                share,
                undersampled=share > UNDERSAMPLED or not ngrams,
                h0=log2(contents.settings.vocabulary),
            )
        context_weight, previous_block = as_context, block
