"""The verb `next`."""

from typing import Annotated, Unpack

import numpy as np

from ..index import Index
from ..index.queries.options import MatchOptions, query_option
from ..text.units import TextOrIds
from ..verbs.answer import Answer
from ..verbs.cells import token_cell
from ..verbs.option import MOST_ROWS, Option
from ..verbs.verb import verb


@verb('book.mmk "the whal" --top 5', gives_tokens=True)
def answer(
    index: Index,
    context: Annotated[
        TextOrIds, query_option("The text that comes before.", "CONTEXT", argument=True)
    ],
    top: Annotated[
        int | None,
        Option("The number of tokens to list.", "K", usual="all", least=0, limit=MOST_ROWS),
    ] = None,
    **match: Unpack[MatchOptions],
) -> Answer:
    """List the tokens that follow a context, the most frequent first."""
    tokens, counts, ends = index.next(context, **match)
    listed = tokens.tolist() if isinstance(tokens, np.ndarray) else tokens
    pairs: list[tuple[object, int]] = list(zip(listed, counts.tolist(), strict=True))
    if ends:  # the end of a document is the token None
        pairs.insert(np.count_nonzero(counts >= ends), (None, ends))
    total = int(counts.sum()) + ends
    return Answer.of(
        ["token", "count", "probability"],
        ((token, count, count / total) for token, count in pairs[:top]),
        summary={"total": total},
        cells={"token": token_cell},
        remarks=[] if total else ["The corpus does not have that context."],
    )
