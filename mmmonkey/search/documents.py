"""Boolean search over documents."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Unpack

import numpy as np

from ..errors import UsageError
from ..index import CorpusReader, Index, reader_of
from ..index.queries.hit_stream import HitStream
from ..index.queries.options import MatchOptions, query_option
from ..index.queries.searcher import AnyQuery, Searcher
from ..index.readers.positions import documents_at
from ..support.argument_checks import several
from ..support.arrays import Array
from ..verbs.answer import Answer
from ..verbs.cells import metadata_cell, some
from ..verbs.option import MOST_ROWS, Option
from ..verbs.signature import checked, shows_keywords
from ..verbs.verb import verb

NEVER = -(2**62)


@shows_keywords
def count_documents(index: Index, query: AnyQuery, **match: Unpack[MatchOptions]) -> int:
    """Count the documents that contain the query."""
    return len(find_documents(index, [query], **match))


@checked
def find_documents(
    index: Index,
    all_of: Annotated[
        Iterable[AnyQuery],
        query_option("A document must contain each of these.", several=True, argument=True),
    ] = (),
    any_of: Annotated[
        Iterable[AnyQuery],
        query_option("It must also contain at least one of these.", several=True),
    ] = (),
    none_of: Annotated[
        Iterable[AnyQuery], query_option("It must contain none of these.", several=True)
    ] = (),
    within: Annotated[
        int | None,
        Option(
            "The hits must start within this many tokens of each other.",
            "K",
            least=0,
            most=2**60,
            noun="distance",
        ),
    ] = None,
    **match: Unpack[MatchOptions],
) -> Array:
    """Return the numbers of the documents that satisfy `all_of`, `any_of` and `none_of`.

    With `within`, the required hits must start no more than that many tokens apart.
    """
    searcher = Searcher(reader := reader_of(index), match)
    wanted, options, unwanted = (
        list(several("queries", each)) for each in (all_of, any_of, none_of)
    )
    clauses = [[query] for query in wanted]
    if options:
        clauses.append(options)
    if not clauses and not unwanted:
        raise UsageError("A search needs at least one query.")
    chosen = (
        np.zeros(reader.documents, bool)
        if clauses
        else searcher.selects(np.arange(reader.documents))
    )
    for documents in _holding(reader, list(map(searcher.hits_of_any, clauses)), within):
        chosen[documents] = True
    for hits in searcher.hits_of_any(unwanted):
        for documents in hits.documents():
            chosen[documents] = False
    return np.flatnonzero(chosen)


@verb("papers.mmk whale harpoon --none-of dolphin --within 20", extends=find_documents)
def answer(
    index: Index,
    limit: Annotated[
        int | None,
        Option("The number of documents to list.", "K", usual="all", least=0, limit=MOST_ROWS),
    ] = None,
    count: Annotated[bool, Option("Give only the number of documents.")] = False,
    **options: Any,
) -> Answer:
    """List the documents that contain all of the queries."""
    numbers = find_documents(index, **options)
    if count:
        return Answer.of(["documents"], [[len(numbers)]])
    return Answer.of(
        ["document", "source", "line", "metadata"],
        ((number, *index.origin(number)) for number in map(int, numbers[:limit])),
        summary={"total": len(numbers)},
        cells={"metadata": metadata_cell},
        remarks=[f"{some(len(numbers), 'document')} in all."],
    )


def _holding(
    reader: CorpusReader, clauses: list[list[HitStream]], reach: int | None
) -> Iterator[Array]:
    """Yield the documents that have a hit for every clause, all within `reach` if given."""
    needed = [clause[0] for clause in clauses if len(clause) == 1]
    streams = [_merged([hits.positions(beside=needed) for hits in clause]) for clause in clauses]
    for window in _windows(streams):
        for clause, hits in enumerate(window):
            if len(hits) == 1:
                continue
            lasts = firsts = hits[1:]
            for other in sorted(window[:clause] + window[clause + 1 :], key=len):
                firsts = np.minimum(firsts, other[other.searchsorted(lasts, "right") - 1])
                if reach is not None:
                    close = lasts - firsts <= reach
                    lasts, firsts = lasts[close], firsts[close]
            if len(lasts):
                documents, starts = documents_at(reader, lasts)
                yield documents[starts <= firsts]


def _merged(streams: list[Iterator[Array]]) -> Iterator[Array]:
    if len(streams) == 1:
        return streams[0]
    return (np.sort(np.concatenate([each[1:] for each in window])) for window in _windows(streams))


def _windows(streams: list[Iterator[Array]]) -> Iterator[list[Array]]:
    """Yield the streams' positions in aligned windows, each led by its previous position."""
    none = np.empty(0, np.int64)
    window, waiting = [np.array([NEVER])] * len(streams), [none] * len(streams)
    while True:
        waiting = [
            block if len(block) else next(stream, none)
            for block, stream in zip(waiting, streams, strict=True)
        ]
        if not (lasts := [block[-1] for block in waiting if len(block)]):
            return
        for clause, block in enumerate(waiting):
            cut = block.searchsorted(min(lasts), "right")
            window[clause] = np.concatenate([window[clause][-1:], block[:cut]])
            waiting[clause] = block[cut:]
        yield window
