"""Whether bags compress: their model beside n-gram models of the words, on held-out text."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..corpus.units import Query, bundles
from ..errors import InputError, UsageError, distrusting, whole_number
from ..index import Contents, Index, contents_of
from ..models.smoothed import KneserNey
from ..statistics.excerpts import (
    USUAL_SAMPLE,
    as_documents,
    first_symbols,
    hold_out,
    index_of_symbols,
)
from ..tables import Table
from .bagfile import Bags
from .bagging import match_bags, shares_in_bags, with_bags_of_one
from .finding import find_numbers
from .model import bag_stream

MOST_ORDER = 100


class Cost(NamedTuple):
    """In bits for each event: a token that the corpus has, or the end of a document."""

    order: int
    bag_stream: float
    downwrite: float
    total: float
    word_model: float
    saving: float  # the word model's bits, less the total
    bags: int  # counting each token that is in none
    events: int
    unknown: int


def compression(
    index: Index,
    texts: Iterable[Query] | None = None,
    *,
    bags: Bags | None = None,
    count: int | None = None,
    method: str = "exchange",
    seed: int = 0,
    max_order: int = 5,
    threads: int | None = None,
) -> Table[Cost]:
    """A row for each order. Without `texts`, a tenth of the corpus is held out.

    Without `bags`, they are found as `mmmonkey.bags` finds them, in what is not held out.
    """
    contents = contents_of(index)
    orders = range(1, whole_number("order", max_order, 1, MOST_ORDER) + 1)
    if bags is not None and (count, method) != (None, "exchange"):
        raise UsageError(
            "A count and a method are for finding bags, so they cannot go with --bags."
        )
    numbers = None if bags is None else match_bags(contents, bags).numbers
    with distrusting(contents.name), ExitStack() as stack:
        if texts is None:
            rest, held = hold_out(first_symbols(contents, USUAL_SAMPLE))
            if not (rest.any() and held.any()):
                raise InputError(f"{contents.name} is too short to hold any of it out.")
            index = stack.enter_context(index_of_symbols([rest], threads))
            contents, (tokens, bounds) = index.contents, as_documents(held)
            symbols = np.asarray(contents.whole.codec.encode(tokens))
            if numbers is not None:
                each = np.arange(1, len(contents.symbol_counts()))
                numbers = numbers[np.append(0, contents.whole.codec.sort_keys(each))]
        else:
            symbols, bounds = _encoded(contents, texts)
        if numbers is None:
            numbers = find_numbers(contents, count, method, seed, threads)
        return _costs(index, numbers, symbols, bounds, orders, threads)


def _encoded(contents: Contents, texts: Iterable[Query]) -> tuple[Array, Array]:
    codec = contents.whole.codec
    symbols, bounds = codec.encode_many(
        [codec.as_document(t) for some in bundles(texts) for t in some]
    )
    if not symbols:
        raise InputError("The held-out text is empty: there is not one token in it.")
    return np.asarray(symbols), np.unique(bounds)


def _costs(
    index: Index, numbers: Array, symbols: Array, bounds: Array, orders: range, threads: int | None
) -> Table[Cost]:
    counts = index.contents.symbol_counts()
    numbers = with_bags_of_one(numbers) * (counts > 0)
    known = counts[symbols] > 0
    events = np.insert(known, bounds[1:], True)
    size = int(events.sum())

    def bits(corpus: Index, text: Array, order: int) -> float:
        chances, _ = KneserNey(corpus, order, threads=threads).reader().score(text, bounds)
        return float(-np.log2(chances[events]).sum()) / size

    down = 0.0 - float(np.log2(shares_in_bags(counts, numbers)[symbols[known]]).sum()) / size
    table: Table[Cost] = Table()
    with bag_stream(index.contents, numbers, threads) as (stream, bag_symbols):
        for order in orders:
            up, plain = bits(stream, bag_symbols[symbols], order), bits(index, symbols, order)
            sizes = stream.contents.vocabulary, size, len(events) - size
            table.append(Cost(order, up, down, up + down, plain, plain - up - down, *sizes))
    return table
