"""The rows of `repeats`."""

from ..index import Index
from ..search.repeats import Repeat, Repeats, stream_repeats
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
) -> tuple[Repeats, Rows]:
    """The summary, and the passages, with the text of their first `shown` tokens."""
    summary, passages = stream_repeats(
        index, min_length, top, sort=sort, places=places, threads=threads, shown=shown
    )
    return summary, Rows(["length", "count", "share", "text", "places"], map(_row, passages))


def _row(repeat: Repeat) -> Fields:
    return {
        "length": repeat.length,
        "count": repeat.count,
        "share": repeat.share,
        "text": as_text(repeat.text),
        "places": list(rows_of(PLACE, repeat.places).rows),
    }
