"""Listing the most frequent n-grams, or all of them."""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple, Unpack

from ..errors import UsageError
from ..index import CorpusReader, Index, reader_of
from ..index.queries.distinct_hits import fillings
from ..index.queries.options import MatchOptions
from ..index.queries.query import Query
from ..index.queries.searcher import Searcher
from ..index.readers.token_ids import codec_with_ids
from ..index.scans.ngram_counts import all_ngrams, commonest_ngrams
from ..messages import option
from ..support.arrays import Array
from ..support.threads import thread_count
from ..verbs.answer import Answer
from ..verbs.cells import as_text
from ..verbs.option import IDS, MOST_ROWS, Option, Threads, order_option
from ..verbs.signature import arguments_for, checked
from ..verbs.verb import verb

Counted = Iterator[tuple[int, Array]]  # each n-gram's count and symbols


MIN_COUNT = Option("Leave out rarer n-grams.", "C", least=1, noun="least count")


class Ngram(NamedTuple):
    """An n-gram with its number of occurrences."""

    text: str | Array  # an array if the index holds ids
    count: int  # type: ignore[assignment]


@checked
def ngrams(
    index: Index,
    order: Annotated[int | None, order_option("The n-gram order.", "the index's", least=1)] = None,
    top: Annotated[
        int | None, Option("The number of n-grams to list.", "K", least=1, limit=MOST_ROWS)
    ] = 20,
    *,
    min_count: Annotated[int, MIN_COUNT] = 1,
    like: Annotated[
        str | Query | None, Option("List the phrases that match this pattern.", "PATTERN", str)
    ] = None,
    threads: Threads = None,
    **match: Unpack[MatchOptions],
) -> Iterator[Ngram]:
    """Return the `top` n-grams, most frequent first; with `top=None`, all in alphabetical order.

    Only those that occur at least `min_count` times are included. Instead of an order, `like` may
    be a pattern that the n-grams must match.
    """
    found = _counted(index, order, top, min_count, like, threads, **match)
    codec = index.reader.codec
    return (Ngram(codec.ngram(symbols), count) for count, symbols in found)


@verb("book.mmk -n 3 --top 10", 'book.mmk --like "as * as"', extends=ngrams)
def answer(
    index: Index,
    min_count: Annotated[
        int | None,
        MIN_COUNT._replace(
            help=f"List all that occur this often, unless {option('top')} is given."
        ),
    ] = None,
    ids: Annotated[bool, IDS] = False,
    **options: Any,
) -> Answer:
    """List the most frequent n-grams, or what fills a pattern."""
    if min_count is not None:
        options = {"top": None, **options, "min_count": min_count}
    codec = codec_with_ids(index.reader) if ids else index.reader.codec
    rows = (
        [
            count,
            as_text(codec.ngram(symbols)),
            *([codec.sort_keys(symbols).tolist()] if ids else []),
        ]
        for count, symbols in _counted(index, **arguments_for(ngrams, options))
    )
    return Answer.of(["count", "text", *["ids"] * ids], rows)


def _counted(
    index: Index,
    order: int | None,
    top: int | None,
    min_count: int,
    like: str | Query | None,
    threads: int | None,
    **match: Any,
) -> Counted:
    reader, threads = reader_of(index), thread_count(threads)
    searcher = Searcher(reader, match, threads)
    if like is None:
        for name in filter(match.get, ["pattern", "ignore_case"]):
            raise UsageError(f"{option(name, True)} needs {option('like')}.")
        for name, chosen in ("edits", match.get("edits")), ("where", searcher.where):
            if chosen is not None:
                raise UsageError(f"{option(name)} needs {option('like')}.")
        return _of_order(reader, order or reader.order, min_count, top, threads)
    if order is not None:
        raise UsageError(f"A pattern has its own lengths, so {option('like')} takes no order.")
    query = searcher.compile(like, wants_wildcards=True)
    hits = searcher.hits(query)
    # Every n-gram matches a pattern such as `* *`, so a scan of the LCP array can count them.
    if query.wildcard_length and searcher.where is None and not reader.is_compact:
        return _of_order(reader, query.wildcard_length, min_count, top, threads)
    return fillings(hits, min_count, top)


def _of_order(
    reader: CorpusReader, order: int, least: int, top: int | None, threads: int
) -> Counted:
    reader.require_full_form()  # fail now, and not when the first n-gram is read
    if top is None:
        return all_ngrams(reader, order, least)
    return commonest_ngrams(reader, order, least, min(top, reader.tokens), threads)
