"""The rows of `chunk`."""

from collections.abc import Iterable

from ..structure.chunks.chunker import Chunker
from ..text.units import TextOrIds
from .rows import Rows


def chunk_rows(chunker: Chunker, texts: Iterable[TextOrIds] | None = None) -> Rows:
    rows = ({"document": n, "chunks": chunks} for n, chunks in enumerate(chunker.chunk(texts)))
    return Rows(["document", "chunks"], rows)


def lexicon_rows(chunker: Chunker, texts: Iterable[TextOrIds] | None = None) -> Rows:
    counts = chunker.lexicon(texts).items()
    return Rows(["count", "text"], ({"count": n, "text": text} for text, n in counts))
