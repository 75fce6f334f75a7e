"""An open index."""

import json
import os
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np

from .arrays import Array
from .contents import Contents
from .corpus.units import Query
from .errors import ReplacedIndexError, UsageError, WrongTypeError, as_path, whole_number
from .kernel.counting import count, count_many
from .kernel.following import by_frequency, following
from .kernel.matching import longest_matches
from .results import Document, Info, Matches, Next, Row
from .threads import in_parallel, slices, thread_count

QUERIES_PER_TASK = 1 << 15
ROWS_PER_READ = 1 << 12


class Index:
    """Answers from the mapped file. Many threads may share one, and it survives `fork`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._contents: Contents | None = Contents(as_path(path))
        self.path = os.path.abspath(path)
        contents, settings = self._contents, self._contents.settings
        self.info = Info(
            format_version=contents.file.directory.version,
            unit=settings.unit,
            order=settings.order,
            tokens=contents.tokens,
            documents=contents.documents,
            vocabulary=settings.vocabulary,
            parts=len(contents.lookup.each_part),
            bytes=contents.file.size,
            document_rule=settings.documents,
            lowercase=settings.lowercase,
            verbatim=settings.verbatim,
            content_id=contents.file.directory.content_id,
        )

    @property
    def contents(self) -> Contents:
        """For mmmonkey's own analyses. Holding it keeps the file mapped."""
        contents = self._contents
        if contents is None:
            raise UsageError(f"The index {self.path} is closed.")
        return contents

    def count(self, query: Query) -> int:
        """How often the query occurs, overlaps included. One search, whatever the count."""
        contents = self._contents or self.contents
        return count(contents.lookup.parts, contents.codec.encode(query))

    def count_many(self, queries: Iterable[Query] | Array, threads: int | None = None) -> Array:
        """The count of each query, or of each row of a 2-D id array, as int64."""
        contents = self.contents
        if isinstance(queries, (str, bytes)) or not np.iterable(queries):
            raise WrongTypeError("count_many takes a list of queries; count takes a single one.")
        listed = queries if isinstance(queries, np.ndarray) else list(queries)
        counts = np.zeros(len(listed), np.int64)

        def count_some(some: slice) -> None:
            count_many(
                contents.lookup.parts, *contents.codec.encode_many(listed[some]), counts[some]
            )

        tasks = slices(len(listed), QUERIES_PER_TASK)
        list(in_parallel(count_some, tasks, thread_count(threads)))
        return counts

    def next(self, context: Query) -> Next:
        """Every token that follows the context. Time follows the number of different ones."""
        contents = self.contents
        query = contents.codec.encode(context)
        first, *others = contents.lookup.each_part
        symbols, counts, ends = following(first, query)
        for part in others:
            more_symbols, more_counts, more_ends = following(part, query)
            symbols, places = np.unique(np.append(symbols, more_symbols), return_inverse=True)
            counts = np.bincount(places, np.append(counts, more_counts)).astype(np.int64)
            ends += more_ends
        symbols, counts = by_frequency(symbols, counts)
        return Next(contents.codec.tokens(symbols, context), counts, ends)

    def matches(self, text: Query) -> Matches:
        """For each token of the text, the length and count of the longest match that ends there."""
        contents = self.contents
        query = contents.codec.encode(text)
        first, *others = contents.lookup.each_part
        lengths, counts = longest_matches(first, query)
        for part in others:
            other_lengths, other_counts = longest_matches(part, query)
            counts = counts * (lengths >= other_lengths) + other_counts * (other_lengths >= lengths)
            lengths = np.maximum(lengths, other_lengths)
        return Matches(lengths, counts)

    def concordance(self, start: int = 1, limit: int | None = None) -> Iterator[Row]:
        """The sorted rows from `start`, with their signed counts and first `info.order` tokens."""
        contents = self.contents
        part, suffixes = contents.single_part("a concordance"), contents.scan.columns[0]["suffixes"]
        first = whole_number("first row", start, 1) - 1
        last = (
            len(part) if limit is None else min(first + whole_number("limit", limit, 0), len(part))
        )

        def rows() -> Iterator[Row]:
            for block in range(first, last, ROWS_PER_READ):
                signed = part.signed_counts(block, min(block + ROWS_PER_READ, last))
                for row, entry in enumerate(signed, block):
                    symbols = contents.symbols_at(int(suffixes[row]), self.info.order)
                    yield Row(row + 1, entry, contents.codec.text(symbols))

        return rows()

    def document(self, number: int) -> Document:
        """A document, counted from 0, with where it came from."""
        contents = self.contents
        number = whole_number("document number", number, 0, contents.documents - 1)
        start, stop = contents.document_starts[number : number + 2].tolist()
        with contents.distrusting():
            return Document(
                contents.codec.passage(contents.scan.tokens[start : stop - 1], None),
                os.fsdecode(next(contents.labels("sources", number))),
                int(contents.lookup.arrays["document_lines"][number]),
                json.loads(next(contents.labels("metadata", number)) or "{}"),
            )

    def close(self) -> None:
        """Let go of the file. Queries that are under way finish first."""
        self._contents = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.path, self.info.content_id)

    def __repr__(self) -> str:
        return f"<mmmonkey.Index {self.path!r}: {self.info.tokens:,} {self.info.unit} tokens>"


def open(path: str | os.PathLike[str]) -> Index:
    """Open an index. This reads its header, and nothing that grows with the corpus."""
    return Index(path)


def contents_of(index: Index) -> Contents:
    if not isinstance(index, Index):
        raise WrongTypeError(f"Expected an index from mmmonkey.open, not {type(index).__name__}.")
    return index.contents


def _reopen(path: str, content_id: str) -> Index:
    index = Index(path)
    if index.info.content_id != content_id:
        raise ReplacedIndexError(f"{path} has been replaced since this index was pickled.")
    return index
