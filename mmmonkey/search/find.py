"""Finding a query's hits, each with its context."""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple, Unpack

from ..index import Hit, Index, reader_of
from ..index.queries.hit_stream import SORTS, HitStream
from ..index.queries.misses import hint_at_miss
from ..index.queries.options import MatchOptions, query_option
from ..index.queries.searcher import AnyQuery, Searcher
from ..verbs.answer import Answer
from ..verbs.cells import some
from ..verbs.option import MOST_ROWS, Option, seed_option
from ..verbs.signature import arguments_for, checked
from ..verbs.verb import verb
from .defaults import WIDEST_SERVED, usual_width


class Hits(NamedTuple):
    """One page of a query's hits, with the total number of them."""

    total: int  # in the whole corpus
    hits: list[Hit]


@checked
def find(
    index: Index,
    query: Annotated[AnyQuery, query_option("What to find.", argument=True)],
    limit: Annotated[
        int | None, Option("The number of hits to show.", "K", least=0, limit=MOST_ROWS)
    ] = 20,
    *,
    offset: Annotated[int, Option("The number of hits to skip first.", "K", least=0)] = 0,
    sort: Annotated[str, Option("The order of the hits.", choices=SORTS)] = "position",
    seed: Annotated[int, seed_option("random order")] = 0,
    width: Annotated[
        int | None,
        Option(
            "The number of tokens on each side of a hit.",
            "TOKENS",
            usual="8; 40 letters or bytes",
            least=0,
            limit=WIDEST_SERVED,
        ),
    ] = None,
    **match: Unpack[MatchOptions],
) -> Hits:
    """Return the exact total, and `limit` hits from `offset` on with `width` tokens on each side.

    `sort` is by "position", by the text to the "left" or the "right", or "random" for a sample
    without replacement. In every order, consecutive pages neither skip nor repeat a hit.
    """
    hits, page = _page(index, query, limit, offset, sort, seed, width, **match)
    return Hits(hits.total, list(page))


@verb(
    'book.mmk "white whale" --sort right --limit 50',
    'news.mmk "the * of" --pattern -i --where genre=sport --sort left',
    extends=find,
)
def answer(
    every: Annotated[
        bool, Option("Show every hit, whatever the limit.", only="command", flags=("--all",))
    ] = False,
    **options: Any,
) -> Answer:
    """Show a query's hits in their context, as a concordance."""
    hits, page = _page(**arguments_for(find, options | ({"limit": None} if every else {})))
    total = hits.total
    return Answer.of(
        [*hits.hit_type._fields, "total"],
        ((*hit, total) for hit in page),
        summary={"total": total},
        remarks=[f"{some(total, 'hit')} in all."],
    )


def _page(
    index: Index,
    query: AnyQuery,
    limit: int | None,
    offset: int,
    sort: str,
    seed: int,
    width: int | None,
    **match: Any,
) -> tuple[HitStream, Iterator[Hit]]:
    """Return the stream of all hits, and a lazy iterator over one page of them."""
    searcher = Searcher(reader_of(index), match)
    hits = searcher.hits(query)
    if not hits.total:
        hint_at_miss(searcher, query)
    around = usual_width(searcher.reader) if width is None else width
    return hits, hits.hits(range(hits.total)[offset:][:limit], around, sort, seed)
