"""The row of `document`."""

import numpy as np

from ..index import Index
from ..index.readers.positions import document_bounds, hits_at
from ..index.readers.results import Hit
from ..support.argument_checks import whole_number
from .rows import Fields, Rows, as_text, rows_of


def document_row(index: Index, number: int) -> Fields:
    document = index.document(number)
    return {"document": number, **document._asdict(), "text": as_text(document.text)}


def excerpt_rows(index: Index, number: int, start: int, length: int, width: int) -> Rows:
    """Some of a document's tokens as a hit, and how many it has in all."""
    reader = index.reader
    reader.holder_of(number)
    [first], [stop] = document_bounds(reader, np.array([number]))
    tokens = int(stop - first - 1)
    position = first + whole_number("start", start, 0, tokens - 1)
    hits = hits_at(reader, np.array([position]), np.array([length]), width)
    return rows_of(Hit._fields, hits)._replace(summary={"tokens": tokens})
