"""Converting between a corpus's positions and its documents, across all its files."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...support.arrays import Array
from .corpus_reader import CorpusReader
from .file_reader import FileReader
from .hit_text import hits_in
from .results import Hit


def documents_at(reader: CorpusReader, positions: Array) -> tuple[Array, Array]:
    """Return the document that contains each ascending position, and that document's start."""
    documents, starts = np.empty((2, len(positions)), np.int64)
    for member, some, own in by_member(reader, positions):
        numbers = member.documents_at(own)
        firsts = member.lookup.document_starts.view(np.int64).take(numbers)
        np.add(numbers, member.first_document, out=documents[some])
        np.add(firsts, member.first_position, out=starts[some])
    return documents, starts


def document_bounds(reader: CorpusReader, documents: Array) -> tuple[Array, Array]:
    """Return where each ascending document starts, and the position after its final 0."""
    starts, stops = np.empty((2, len(documents)), np.int64)
    for member in reader.members:
        first, table = member.first_document, member.scan.document_starts.view(np.int64)
        here = slice(*documents.searchsorted([first, first + member.documents]))
        if len(own := documents[here] - first):
            starts[here] = table.take(own) + member.first_position
            stops[here] = table.take(own + 1) + member.first_position
    return starts, stops


def document_lengths(reader: CorpusReader) -> Array:
    starts = (member.scan.document_starts[:].view(np.int64) for member in reader.members)
    return np.concatenate([np.diff(each) - 1 for each in starts])


def hits_at(reader: CorpusReader, positions: Array, lengths: Array, width: int) -> list[Hit]:
    """Return a hit for each position, in any order. Nearby positions share most of the work."""
    order = np.argsort(positions, kind="stable")
    found: list[Any] = [None] * len(positions)
    for member, some, own in by_member(reader, np.asarray(positions, np.int64)[order]):
        hits = hits_in(member, own, np.asarray(lengths, np.int64)[order[some]], width)
        for place, hit in zip(order[some].tolist(), hits, strict=True):
            found[place] = hit
    return found


def places_at(reader: CorpusReader, positions: Array) -> list[Hit]:
    """Return an empty hit at each position, for its document, source, line and metadata."""
    return hits_at(reader, positions, np.zeros_like(positions), 0)


def places_of(reader: CorpusReader, documents: Array) -> list[Hit]:
    """Return an empty hit at the start of each document. The documents must be ascending."""
    return places_at(reader, document_bounds(reader, documents)[0])


def by_member(reader: CorpusReader, positions: Array) -> Iterator[tuple[FileReader, slice, Array]]:
    """Split ascending positions by file. Yield each file, its slice, and its local positions."""
    members, done = reader.members, 0
    while done < len(positions):
        after = bisect_right(members, positions[done], key=lambda member: member.first_position)
        member = members[after - 1]
        end = member.first_position + len(member.lookup.tokens)
        # Take at least one, so that a damaged file's position reaches the check that rejects it.
        some = slice(done, max(int(positions.searchsorted(end)), done + 1))
        yield member, some, positions[some] - member.first_position
        done = some.stop
