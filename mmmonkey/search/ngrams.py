"""The most frequent n-grams, or all of them."""

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import UsageError
from ..index import CorpusReader, Index, reader_of
from ..index.queries.distinct_hits import fillings
from ..index.queries.searcher import search_for
from ..index.scans.ngram_counts import all_ngrams, commonest_ngrams
from ..messages import option
from ..support.argument_checks import true_or_false, whole_number
from ..support.arrays import Array
from ..support.threads import thread_count
from ..text.pattern_parser import Gap, parse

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
    reader = reader_of(index)
    found = counted_ngrams(reader, order, top, min_count, like, ignore_case, threads)
    return (Ngram(reader.codec.ngram(symbols), count) for count, symbols in found)


def counted_ngrams(
    reader: CorpusReader,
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
            raise UsageError(f"{option('ignore_case', True)} needs {option('like')}.")
        order = reader.order if order is None else whole_number("order", order, 1)
        return _of_order(reader, order, least, top, threads)
    if order is not None:
        raise UsageError(f"A pattern has its own lengths, so {option('like')} takes no order.")
    return _filling(reader, like, ignore_case, least, top, threads)


def _of_order(
    reader: CorpusReader, order: int, least: int, top: int | None, threads: int
) -> Counted:
    reader.require_full_form()  # now, and not when the first one is drawn
    if top is None:
        return all_ngrams(reader, order, least)
    return commonest_ngrams(reader, order, least, min(top, reader.tokens), threads)


def _filling(
    reader: CorpusReader, pattern: str, ignore_case: bool, least: int, top: int | None, threads: int
) -> Counted:
    hits = search_for(reader, pattern, True, ignore_case, threads=threads)
    pieces = parse(pattern, reader.rules.traits)
    sizes = [piece.most for piece in pieces if isinstance(piece, Gap) and piece.least == piece.most]
    # Every n-gram fills a pattern such as `* *`, and the LCP array has those counted already.
    if len(sizes) == len(pieces) and not reader.compact_members:
        return _of_order(reader, sum(sizes), least, top, threads)
    return fillings(hits, least, top)
