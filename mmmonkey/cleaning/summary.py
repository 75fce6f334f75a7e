"""The result of `clean`, and the table and remarks that the command prints about it."""

from collections.abc import Iterator
from typing import NamedTuple

from ..contamination.any_match import SHORT
from ..contamination.evidence import remarks_on_doubts
from ..index import CorpusReader
from ..index.queries.hints import any_of, value_doubts
from ..sources.left_out import LeftOut, remarks_on_left_out
from ..verbs.answer import Answer
from ..verbs.cells import Share, some
from .pipeline import Removed

COLUMNS = ["reason", "documents", "shortened", "tokens", "share"]


class Cleaned(NamedTuple):
    """The result of `clean`: what was kept, what was removed, and what matched nothing."""

    documents: int  # those that were kept, including records with no token
    tokens: int
    removed: dict[str, Removed]  # what each chosen option removed, in the order applied
    items: int  # the number of items in the test files
    short_items: int  # under `any_match`, those with a field that removes only its equals
    field: str | None  # the output field that holds the text, if there is exactly one
    original_text: bool  # whether the original text was available, and not only the tokens
    seconds: float
    unmet_drops: dict[str, list[str]]  # for each field of `drop`, the values that no document has
    unmet_queries: list[str | list[int]]  # the queries of `drop_query` that no document has
    left_out: tuple[LeftOut, ...] = ()  # files of a folder that were not read, and so not written
    unjudged: dict[str, int] = {}  # noqa: RUF012  # test items that cannot be judged, by reason


def answer_for(cleaned: Cleaned, out: str, reader: CorpusReader | None) -> Answer:
    """Tabulate the result, with a row for each reason for removal and one for what was kept."""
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
    yield from remarks_on_doubts(cleaned.unjudged)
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
