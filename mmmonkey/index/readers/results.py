"""What an index answers with. No result points into the mapped file."""

from typing import Any, NamedTuple

from ...support.arrays import Array


class Info(NamedTuple):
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
    glyphs: str  # with spaces between
    files: int
    content_id: str
    punctuation: str
    edition: int  # of the text rules; the oldest, in a collection
    original_text: bool  # whether every document has its text as it was given
    compact: bool  # any of its files is


class Next(NamedTuple):
    """What follows a context, most frequent first, and alphabetically among equals."""

    tokens: list[str] | Array
    counts: Array
    ends: int  # how often a document ends there instead


class NextMany(NamedTuple):
    """What follows context i is at `bounds[i]:bounds[i + 1]`, in the order of `Next`."""

    ids: Array  # strings, where the tokens have no ids
    counts: Array
    bounds: Array
    totals: Array  # of all the tokens that follow, whatever `top` was
    ends: Array  # how often a document ends there instead
    lengths: Array  # the tokens of context that were used


class Matches(NamedTuple):
    """For each token of a text, the longest match that ends with it; 0 and 0 if there is none."""

    lengths: Array
    counts: Array


class Row(NamedTuple):
    row: int  # from 1
    count: int  # type: ignore[assignment]  # the signed column
    text: str


class Hit(NamedTuple):
    document: int  # from 0
    source: str
    line: int  # of the hit, or of its record, from 1
    start: int  # in the document's tokens
    left: str
    match: str
    right: str
    metadata: dict[str, Any]
    char_start: int | None = None  # in the document's text, if the index has that as it was given
    char_end: int | None = None


class Document(NamedTuple):
    text: str | Array
    source: str
    line: int  # of its start, or its record's, from 1
    metadata: dict[str, Any]
