"""The most frequent n-grams, or all of them."""

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import UsageError
from ..index import Contents, Index, contents_of
from ..index.fillings import fillings
from ..index.ngrams import all_ngrams, commonest_ngrams
from ..index.searching import search_for
from ..support.arrays import Array
from ..support.checks import true_or_false, whole_number
from ..support.threads import thread_count
from ..text.patterns import Gap, parse
from ..wording import option

Counted = Iterator[tuple[int, Array]]  # each n-gram's count and symbols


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
    found = counted_ngrams(contents, order, top, min_count, like, ignore_case, threads)
    return (Ngram(contents.codec.ngram(symbols), count) for count, symbols in found)


def counted_ngrams(
    contents: Contents,
    order: int | None,
    top: int | None,
    min_count: int,
    like: str | None,
    ignore_case: bool,
    threads: int | None,
) -> Counted:
    least = whole_number("least count", min_count, 1)
    top = None if top is None else whole_number("top", top, 1)
    true_or_false("ignore_case", ignore_case)
    threads = thread_count(threads)
    if like is None:
        if ignore_case:
            raise UsageError(option("ignore_case", True) + " needs " + option("like") + ".")
        order = contents.order if order is None else whole_number("order", order, 1)
        return _of_order(contents, order, least, top, threads)
    if order is not None:
        raise UsageError("A pattern has its own lengths, so " + option("like") + " takes no order.")
    return _filling(contents, like, ignore_case, least, top, threads)


def _of_order(contents: Contents, order: int, least: int, top: int | None, threads: int) -> Counted:
    contents.require_full_form()  # now, and not when the first one is drawn
    if top is None:
        return all_ngrams(contents, order, least)
    return commonest_ngrams(contents, order, least, min(top, contents.tokens), threads)


def _filling(
    contents: Contents, pattern: str, ignore_case: bool, least: int, top: int | None, threads: int
) -> Counted:
    hits = search_for(contents, pattern, True, ignore_case, threads=threads)
    pieces = parse(pattern, contents.rules.traits)
    sizes = [piece.most for piece in pieces if isinstance(piece, Gap) and piece.least == piece.most]
    # Every n-gram fills a pattern such as `* *`, and the LCP array has those counted already.
    if len(sizes) == len(pieces) and not contents.compact_members:
        return _of_order(contents, sum(sizes), least, top, threads)
    return fillings(hits, least, top)
