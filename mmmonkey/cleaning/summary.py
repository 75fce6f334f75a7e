"""What `clean` returns, and what the command says of it."""

from collections.abc import Iterator
from typing import NamedTuple

from ..contamination.leaks import SHORT
from ..index import CorpusReader
from ..index.queries.hints import any_of, value_doubts
from ..sources.left_out import LeftOut, remarks_on_left_out
from ..verbs.answer import Answer
from ..verbs.cells import Share, some
from .pipeline import Removed

COLUMNS = ["reason", "documents", "shortened", "tokens", "share"]


class Cleaned(NamedTuple):
    documents: int  # that are left, with the records that have no token
    tokens: int
    removed: dict[str, Removed]  # by the options that were given, in the order of their work
    items: int  # of the test files
    short_items: int  # those with a field so short that it removes only a document of its own
    field: str | None  # that holds the text in each record, if one does
    original_text: bool  # whether the text was known as it was given
    seconds: float
    unmet_drops: dict[str, list[str]]  # for each field of `drop`, the values that no document has
    unmet_queries: list[str | list[int]]  # those of `drop_query` that no document holds
    left_out: tuple[LeftOut, ...] = ()  # files of a folder that were not read, and so not written


def answer_for(cleaned: Cleaned, out: str, reader: CorpusReader | None) -> Answer:
    """A row for what each reason removed, and one for what was kept."""
    whole = cleaned.tokens + sum(each.tokens for each in cleaned.removed.values())
    shortened = sum(each.shortened for each in cleaned.removed.values())
    figures = [
        (why, each.documents, each.shortened, each.tokens) for why, each in cleaned.removed.items()
    ]
    figures.append(("kept", cleaned.documents, shortened, cleaned.tokens))
    rows = [(*row, row[3] / (whole or 1)) for row in figures]
    return Answer.of(COLUMNS, rows, cells={"share": Share}, remarks=_remarks(cleaned, out, reader))


def _remarks(cleaned: Cleaned, out: str, reader: CorpusReader | None) -> Iterator[str]:
    yield f"Wrote {out}: {some(cleaned.tokens, 'token')} in {some(cleaned.documents, 'document')}."
    yield from remarks_on_left_out(cleaned.left_out)
    yield from (f"{doubt}." for doubt in value_doubts(reader, cleaned.unmet_drops))
    if cleaned.unmet_queries:
        yield (f"No document holds {any_of(list(map(repr, cleaned.unmet_queries)))}.")
    if cleaned.short_items:
        yield (
            f"Under {SHORT} tokens, an item or a field removes only a document that is nothing"
            f" else; that goes for {cleaned.short_items:,} of {some(cleaned.items, 'item')}."
        )
    if not cleaned.original_text:
        yield (
            f"The index lacks original text, as those of format version 1 do, so {out} has only"
            " what its tokens spell."
        )
