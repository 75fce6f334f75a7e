"""Boolean search over documents."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..errors import UsageError
from ..index import CorpusReader, Index, reader_of
from ..index.queries.hit_stream import PhraseHits
from ..index.readers.positions import documents_at
from ..support.argument_checks import several, whole_number
from ..support.arrays import Array
from ..text.units import TextOrIds

NEVER = -(2**62)


def count_documents(index: Index, query: TextOrIds) -> int:
    """The number of documents that hold the query."""
    return len(find_documents(index, [query]))


def find_documents(
    index: Index,
    all_of: Iterable[TextOrIds] = (),
    any_of: Iterable[TextOrIds] = (),
    none_of: Iterable[TextOrIds] = (),
    within: int | None = None,
) -> Array:
    """The numbers of the documents that hold `all_of` some queries, `any_of` and `none_of` others.

    With `within`, the hits that it needs must start no more than that many tokens apart.
    """
    reader = reader_of(index)
    wanted, options, unwanted = (
        list(several("queries", each)) for each in (all_of, any_of, none_of)
    )
    clauses = [[query] for query in wanted]
    if options:
        clauses.append(options)
    if not clauses and not unwanted:
        raise UsageError("A search needs at least one query.")
    reach = None if within is None else whole_number("distance", within, 0, 2**60)
    chosen = np.full(reader.documents, not clauses)
    for documents in _holding(reader, clauses, reach):
        chosen[documents] = True
    if unwanted:
        for documents in PhraseHits.of(reader, unwanted).documents():
            chosen[documents] = False
    return np.flatnonzero(chosen)


def _holding(
    reader: CorpusReader, clauses: list[list[TextOrIds]], reach: int | None
) -> Iterator[Array]:
    """Documents with a hit that is the last of a close group, which has one for each clause."""
    found = [PhraseHits.of(reader, clause) for clause in clauses]
    for window in _windows([clause.positions(beside=found) for clause in found]):
        for clause, hits in enumerate(window):
            lasts = firsts = hits[1:]
            for other in sorted(window[:clause] + window[clause + 1 :], key=len):
                firsts = np.minimum(firsts, other[other.searchsorted(lasts, "right") - 1])
                if reach is not None:
                    close = lasts - firsts <= reach
                    lasts, firsts = lasts[close], firsts[close]
            documents, starts = documents_at(reader, lasts)
            yield documents[starts <= firsts]


def _windows(streams: list[Iterator[Array]]) -> Iterator[list[Array]]:
    """Each clause's positions, a stretch at a time, each led by the one before them."""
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
