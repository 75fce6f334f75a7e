"""Entropy at any order, treating the corpus as the whole population."""

from collections.abc import Iterator
from math import log2
from typing import NamedTuple

from ..errors import UsageError, distrusting, whole_number
from ..index import Contents, Index, contents_of
from .ngrams import Tallies, tally_orders

# By Good and Turing, the share of singletons is the chance that the next n-gram is a new one.
UNDERSAMPLED = 0.1
ORDERS_PER_PASS = 4096
MOST_ORDER = 2**60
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


def entropy(
    index: Index,
    order: int | None = None,
    *,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Entropy:
    """The entropy at one order, by default the index's. One pass over the rows."""
    order = contents_of(index).order if order is None else order
    return entropy_profile(index, order, min_order=order, threads=threads, scheduler=scheduler)[0]


def entropy_profile(
    index: Index,
    max_order: int,
    *,
    min_order: int = 1,
    threads: int | None = None,
    scheduler: str | None = None,
) -> list[Entropy]:
    """The entropy at each order of a range, in about the time that one takes."""
    contents = contents_of(index)
    first = whole_number("order", min_order, 1, MOST_ORDER)
    last = whole_number("last order", max_order, first, MOST_ORDER)
    if last - first >= MOST_ORDERS:
        raise UsageError(f"One call gives at most {MOST_ORDERS:,} orders.")
    return entropy_rows(contents, first, last, threads, scheduler)


def entropy_rows(
    contents: Contents, first: int, last: int, threads: int | None, scheduler: str | None = None
) -> list[Entropy]:
    rows: list[Entropy] = []
    with distrusting(contents.name):
        for start in range(first, last + 1, ORDERS_PER_PASS):
            before, stop = max(start - 1, 1), min(start + ORDERS_PER_PASS - 1, last)
            tallies = tally_orders(contents, before, stop, threads, scheduler)
            rows += list(_rows(contents, tallies, before))[start - before :]
    return rows


def _rows(contents: Contents, tallies: Tallies, start: int) -> Iterator[Entropy]:
    """Unless it is order 1, the first row lacks the order before it, and is not to be used."""
    context_weight = previous_block = 0.0
    rows = zip(*(column.tolist() for column in tallies), strict=True)
    for order, (ngrams, distinct, singletons, weight, as_context) in enumerate(rows, start):
        block = log2(ngrams) - weight / ngrams if distinct > 1 else 0.0
        conditional = max((context_weight - weight) / ngrams, 0.0) if distinct > 1 else 0.0
        share = singletons / ngrams if ngrams else 0.0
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
            h0=log2(contents.vocabulary),
        )
        context_weight, previous_block = as_context, block
