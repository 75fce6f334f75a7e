"""The rows of `repeats`."""

from ..index import Index
from ..search.repeats import Repeat, stream_repeats
from .rows import Fields, Rows, as_text, rows_of

PLACE = "document", "source", "line", "start", "metadata", "char_start", "char_end"


def repeat_rows(
    index: Index,
    min_length: int | None = None,
    top: int = 20,
    *,
    sort: str = "length",
    places: int = 3,
    threads: int | None = None,
    shown: int | None = None,
) -> Rows:
    """The passages, with the text of their first `shown` tokens."""
    summary, passages = stream_repeats(
        index, min_length, top, sort=sort, places=places, threads=threads, shown=shown
    )
    figures = {name: getattr(summary, name) for name in ("min_length", "covered", "share")}
    return Rows(["length", "count", "share", "text", "places"], map(_row, passages), figures)


def _row(repeat: Repeat) -> Fields:
    return {
        "length": repeat.length,
        "count": repeat.count,
        "share": repeat.share,
        "text": as_text(repeat.text),
        "places": list(rows_of(PLACE, repeat.places).rows),
    }
