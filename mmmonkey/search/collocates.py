"""The collocates of a query: the tokens that occur near it more often than by chance."""

import re
from typing import Annotated, NamedTuple, Unpack

import numpy as np

from ..index import Index, reader_of
from ..index.queries.options import MatchOptions, query_option
from ..index.queries.searcher import AnyQuery, Searcher
from ..statistics import association
from ..support.argument_checks import one_of
from ..support.table import Table
from ..verbs.option import MOST_ROWS, Option
from ..verbs.verb import AS_WORDS, verb

MEASURES = ("log-likelihood", "logdice", "mutual-information", "t-score")
SPELLINGS = {name.replace("-", ""): name for name in MEASURES}
SPELLINGS |= {"ll": "log-likelihood", "mi": "mutual-information", "t": "t-score"}
OF_A_TABLE = {
    "log-likelihood": association.log_likelihood,
    "mutual-information": association.mutual_information,
    "t-score": association.t_score,
}


class Collocate(NamedTuple):
    """A token that occurs near a query, with its association score."""

    token: str | int
    count: int  # type: ignore[assignment]  # in the windows of all the hits
    frequency: int  # in all the documents that were searched
    score: float


@verb("book.mmk whale --window 4 --measure logdice", stand_in=AS_WORDS, gives_tokens=True)
def collocates(
    index: Index,
    query: Annotated[AnyQuery, query_option("The node word or phrase.", argument=True)],
    window: Annotated[
        int, Option("The number of tokens on each side of a hit.", "K", least=1, most=1000)
    ] = 5,
    *,
    measure: Annotated[
        str, Option(f"The association measure: {', '.join(MEASURES)}.", "M")
    ] = MEASURES[0],
    min_count: Annotated[
        int,
        Option(
            "Leave out tokens that occur less often in the windows.",
            "C",
            least=1,
            noun="least count",
        ),
    ] = 1,
    top: Annotated[
        int | None, Option("The number of tokens to list.", "K", least=0, limit=MOST_ROWS)
    ] = 20,
    **match: Unpack[MatchOptions],
) -> Table[Collocate]:
    """List the tokens that occur near a query, the highest score first."""
    reader = reader_of(index)
    measure = SPELLINGS.get(re.sub("[-_ ]", "", str(measure).lower()), measure)
    one_of("measure", measure, MEASURES)
    searcher = Searcher(reader, match)
    hits = searcher.hits(query)
    counts = hits.neighbour_counts(window)
    symbols = np.flatnonzero(counts[1:] >= min_count).astype(np.uint32) + 1
    near, (often, tokens) = counts[symbols], searcher.frequencies(symbols)
    if measure == "logdice":
        scores = association.log_dice(near, hits.total, often)
    else:
        # The contingency table counts pairs: each token with each position in its window.
        places = 2 * window
        scores = OF_A_TABLE[measure](near, int(counts[1:].sum()), places * often, places * tokens)
    best = np.argsort(-scores, kind="stable")[:top]
    spelled = reader.tokens_like(symbols[best], query)
    listed = spelled if isinstance(spelled, list) else spelled.tolist()
    columns = near[best].tolist(), often[best].tolist(), scores[best].tolist()
    return Table(map(Collocate, listed, *columns))
