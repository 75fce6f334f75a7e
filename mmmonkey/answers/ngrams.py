"""The rows of `ngrams`."""

from ..index import Index
from ..search.ngrams import ngrams
from .rows import Rows, as_text

USUAL_TOP = 20


def ngram_rows(
    index: Index,
    order: int | None = None,
    top: int | None = None,
    *,
    min_count: int | None = None,
    like: str | None = None,
    ignore_case: bool = False,
    threads: int | None = None,
) -> Rows:
    """With a `min_count` and no `top`: all that occur so often, alphabetically."""
    if top is None and min_count is None:
        top = USUAL_TOP
    found = ngrams(
        index,
        order,
        top,
        min_count=1 if min_count is None else min_count,
        like=like,
        ignore_case=ignore_case,
        threads=threads,
    )
    return Rows(["count", "text"], ({"count": n, "text": as_text(text)} for text, n in found))
