"""The verb `document`."""

from typing import Annotated

import numpy as np

from ..index import Document, Hit, Index
from ..index.readers.positions import document_bounds, hits_at
from ..support.argument_checks import whole_number
from ..verbs.answer import Answer
from ..verbs.cells import as_text
from ..verbs.option import Option
from ..verbs.verb import verb
from .defaults import WIDEST_SERVED


@verb("papers.mmk 41", formats=("json",))
def answer(
    index: Index,
    number: Annotated[int, Option("The number of the document, from 0.", "NUMBER", argument=True)],
    start: Annotated[
        int | None, Option("Give only a hit that starts at this token.", only="server")
    ] = None,
    length: Annotated[int, Option("The number of tokens in that hit.", only="server")] = 0,
    width: Annotated[
        int, Option("The number of tokens on each side of it.", only="server", limit=WIDEST_SERVED)
    ] = 0,
) -> Answer:
    """Print a document as it was given."""
    if start is not None:
        return _excerpt(index, number, start, length, width)
    tokens, *origin = index.document(number)
    text = as_text(tokens)
    return Answer.of(["document", *Document._fields], [(number, text, *origin)], text=text)


def _excerpt(index: Index, number: int, start: int, length: int, width: int) -> Answer:
    reader = index.reader
    whole_number("document number", number, 0, reader.documents - 1)
    [first], [stop] = document_bounds(reader, np.array([number]))
    tokens = int(stop - first - 1)
    position = first + whole_number("start", start, 0, tokens - 1)
    hits = hits_at(reader, np.array([position]), np.array([length]), width)
    return Answer.of(Hit._fields, hits, summary={"tokens": tokens})
