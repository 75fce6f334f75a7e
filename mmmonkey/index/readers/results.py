"""The types of an index's results. No result points into the mapped file."""

from typing import Any, NamedTuple

from ...support.arrays import Array


class Info(NamedTuple):
    """An index's sizes, and the settings that it was built with."""

    format_version: int
    unit: str
    order: int
    tokens: int
    documents: int
    vocabulary: int
    parts: int
    bytes: int
    document_rule: str
    lowercase: bool
    verbatim: bool
    spaces: str
    glyphs: str  # separated by spaces
    files: int
    content_id: str
    punctuation: str
    edition: int  # of the text rules; for a collection, the oldest
    original_text: bool  # whether every document's original text is stored
    compact: bool  # whether any of the files is compact


class Next(NamedTuple):
    """The tokens that follow a context, most frequent first, with ties in alphabetical order."""

    tokens: list[str] | Array
    counts: Array
    ends: int  # how often the context ends a document instead


class NextMany(NamedTuple):
    """The next tokens of many contexts.

    Those of context i are `ids[bounds[i]:bounds[i + 1]]`, in the same order as in `Next`.
    """

    ids: Array  # strings, if the tokens have no ids
    counts: Array
    bounds: Array
    totals: Array  # the total count of each context's next tokens, including those beyond `top`
    ends: Array  # how often each context ends a document instead
    lengths: Array  # how many tokens of each context were used


class Matches(NamedTuple):
    """Matching statistics: the length and count of the longest match that ends at each token.

    Both are 0 for a token that has no match.
    """

    lengths: Array
    counts: Array


class Row(NamedTuple):
    """One row of the suffix array, as `Index.concordance` shows it."""

    row: int  # from 1
    count: int  # type: ignore[assignment]  # the signed column
    text: str


class Hit(NamedTuple):
    """One occurrence of a query: where it is, its text, and the context on each side."""

    document: int  # from 0
    source: str
    line: int  # of the hit, or of its record, from 1
    start: int  # the hit's token offset in its document
    left: str
    match: str
    right: str
    metadata: dict[str, Any]
    char_start: int | None = None  # the offset in the document's original text, if that is stored
    char_end: int | None = None


class Document(NamedTuple):
    """One document's text, or its token ids if it has no text, and where it came from."""

    text: str | Array
    source: str
    line: int  # where the document or its record starts, from 1
    metadata: dict[str, Any]
