"""The rows of `ngrams`."""

from itertools import starmap

from ..index import Index
from ..search.ngrams import counted_ngrams
from ..support.arrays import Array
from .exact import codec_with_ids
from .rows import Fields, Rows, as_text

USUAL_TOP = 20


def usual_top(min_count: int | None) -> int | None:
    """For whoever gives none. With a least count, all that occur so often are wanted."""
    return USUAL_TOP if min_count is None else None


def ngram_rows(
    index: Index,
    order: int | None = None,
    top: int | None = USUAL_TOP,
    *,
    min_count: int | None = None,
    like: str | None = None,
    ignore_case: bool = False,
    threads: int | None = None,
    ids: bool = False,
) -> Rows:
    codec = codec_with_ids(index) if ids else index.reader.codec
    how = 1 if min_count is None else min_count, like, ignore_case, threads

    def row(count: int, symbols: Array) -> Fields:
        own = {"count": count, "text": as_text(codec.ngram(symbols))}
        return own | {"ids": codec.sort_keys(symbols).tolist()} if ids else own

    rows = starmap(row, counted_ngrams(index.reader, order, top, *how))
    return Rows(["count", "text", *["ids"] * ids], rows)
