"""The most frequent n-grams, or all of them."""

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import UsageError, option
from ..index import Index, contents_of
from ..index.fillings import fillings
from ..index.ngrams import all_ngrams, commonest_ngrams
from ..index.searching import search_for
from ..support.arrays import Array
from ..support.checks import whole_number
from ..support.threads import thread_count


class Ngram(NamedTuple):
    text: str | Array  # ids, from an index of ids
    count: int  # type: ignore[assignment]


def ngrams(
    index: Index,
    order: int | None = None,
    top: int | None = 20,
    *,
    min_count: int = 1,
    like: str | None = None,
    ignore_case: bool = False,
    threads: int | None = None,
) -> Iterator[Ngram]:
    """The `top` n-grams, most frequent first; or, with `top=None`, all in alphabetical order.

    Either way, only those that occur at least `min_count` times. In place of an order, `like` is a
    pattern for them to fill.
    """
    contents = contents_of(index)
    least = whole_number("least count", min_count, 1)
    top = None if top is None else whole_number("top", top, 1)
    if like is not None and order is not None:
        raise UsageError("A pattern has its own lengths, so " + option("like") + " takes no order.")
    if like is None and ignore_case:
        raise UsageError(option("ignore_case", True) + " needs " + option("like") + ".")
    order = contents.order if order is None else whole_number("order", order, 1)
    if like is None:
        contents.require_full_form()  # now, and not when the first one is drawn
    if like is not None:
        hits = search_for(contents, like, True, ignore_case, threads=thread_count(threads))
        found = fillings(hits, least, top)
    elif top is None:
        found = all_ngrams(contents, order, least)
    else:
        count = min(top, contents.tokens)
        found = commonest_ngrams(contents, order, least, count, thread_count(threads))
    return (Ngram(contents.codec.ngram(symbols), count) for count, symbols in found)
