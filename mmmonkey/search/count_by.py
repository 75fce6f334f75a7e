"""How often a query occurs in each group of documents."""

import re
from math import inf
from typing import NamedTuple, Unpack

import numpy as np

from ..errors import WrongTypeError
from ..index import Index, reader_of
from ..index.queries.options import MatchOptions
from ..index.queries.searcher import AnyQuery, Searcher
from ..index.readers.metadata_fields import Value, field_of, text_of
from ..index.readers.positions import document_lengths, documents_at
from ..support.table import Table
from ..support.threads import thread_count
from ..verbs.signature import shows_keywords


class Rate(NamedTuple):
    """A query's count and rate in the documents that have one value of a field."""

    value: Value  # None for the documents that lack the field
    count: int  # type: ignore[assignment]
    tokens: int  # in the documents with that value
    per_million: float


@shows_keywords
def count_by(
    index: Index,
    query: AnyQuery,
    by: str,
    *,
    threads: int | None = None,
    **match: Unpack[MatchOptions],
) -> Table[Rate]:
    """Count a query for each value of a field. A document with a list counts under each value."""
    reader = reader_of(index)
    if not isinstance(by, str):
        raise WrongTypeError(f"Expected the name of a field, not {type(by).__name__}.")
    field = None if by == "document" else field_of(reader, by)
    searcher = Searcher(reader, match, thread_count(threads))
    hits = np.zeros(reader.documents, np.int64)
    for positions in searcher.hits_to_count(query).positions():
        np.add.at(hits, documents_at(reader, positions)[0], 1)
    documents = np.flatnonzero(searcher.selects(np.arange(reader.documents)))
    figures = np.stack([hits[documents], document_lengths(reader)[documents]])
    if field is None:
        return Table(map(_rate, documents.tolist(), *figures.tolist()))

    kinds = field.kinds_of(documents)
    sums = np.zeros((2, len(field.values)), np.int64)
    for total, each in zip(sums, figures, strict=True):
        np.add.at(total, kinds, each)
    groups: dict[str, tuple[Value, int, int]] = {}
    present = np.flatnonzero(sums[1])
    for kind, count, tokens in zip(present.tolist(), *sums[:, present].tolist(), strict=True):
        for value in field.values[kind]:
            text = text_of(value)
            shown, count_before, tokens_before = groups.get(text, (value, 0, 0))
            groups[text] = _shown(shown, value), count_before + count, tokens_before + tokens
    return Table(sorted((_rate(*group) for group in groups.values()), key=_order))


def _shown(first: Value, later: Value) -> Value:
    """Choose between two spellings of a value, preferring a number or boolean: 1961 to "1961"."""
    for value in first, later:
        if not isinstance(value, str | None):
            return value
    return text_of(later) or None


def _rate(value: Value, count: int, tokens: int) -> Rate:
    return Rate(value, count, tokens, 1e6 * count / max(tokens, 1))


def _order(rate: Rate) -> tuple[bool, float, str]:
    """Sort numbers first, even if they are stored as text, then other text, then no value."""
    text = text_of(rate.value)
    number = float(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else inf
    return not text, number, text
