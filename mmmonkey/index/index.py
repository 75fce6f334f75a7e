"""The class `Index`, and `open`, which returns one."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Annotated, Any, Self, Unpack

import numpy as np

from ..errors import UsageError, WrongTypeError
from ..support._pages import is_cold
from ..support.argument_checks import PathLike, as_batch, as_paths, true_or_false, whole_number
from ..support.arrays import Array, ArrayLike
from ..support.dask_cluster import spread
from ..support.threads import thread_count
from ..text.units import TextOrIds
from ..verbs.option import MOST_ROWS, Option
from ..verbs.signature import checked, shows_keywords
from .queries.next_tokens import next_of, next_of_each
from .queries.options import MatchOptions
from .readers._counter import Counting
from .readers.corpus_reader import CorpusReader, reopened
from .readers.query_forms import count_each
from .readers.results import Document, Info, Matches, Next, NextMany, Row

QUERIES_PER_TASK = 1 << 13
COLD_QUERIES_PER_TASK = 256
VERY_FEW, FEW, WORTH_A_TRY = 4, 32, 1024  # queries


class Index(Counting):
    """An open corpus, which answers queries from memory-mapped index files.

    It is thread-safe and survives `fork`. It pickles as its paths and content id.
    """

    def __init__(self, paths: PathLike | Iterable[PathLike]) -> None:
        self._hold(CorpusReader(as_paths(paths)))

    def _hold(self, reader: CorpusReader) -> None:
        self._reader: CorpusReader | None = reader
        self._counts = reader.counts
        self._paths, self._content_id = reader.paths, reader.content_id

    @property
    def reader(self) -> CorpusReader:
        """The reader that mmmonkey's own analyses use. A reference to it keeps the files mapped."""
        reader = self._reader
        if reader is None:
            raise UsageError(f"The index {' and '.join(self._paths)} is closed.")
        return reader

    @cached_property
    def info(self) -> Info:
        reader = self.reader
        members, rules = reader.members, reader.rules
        return Info(
            format_version=max(member.file.directory.version for member in members),
            unit=rules.unit,
            order=reader.order,
            tokens=reader.tokens,
            documents=reader.documents,
            vocabulary=reader.vocabulary,
            parts=sum(len(member.lookup.parts) for member in members),
            bytes=reader.size,
            document_rule=rules.documents,
            lowercase=rules.lowercase,
            verbatim=rules.verbatim,
            spaces=rules.spaces,
            glyphs=" ".join(rules.glyphs),
            files=len(members),
            content_id=reader.content_id,
            punctuation=rules.punctuation,
            edition=rules.edition,
            original_text=reader.is_as_given,
            compact=reader.is_compact,
        )

    @property
    def unit(self) -> str:
        return self.reader.rules.unit

    def _count_hits(self, query: TextOrIds, **match: Unpack[MatchOptions]) -> int:
        """Count a query for `count`, when a single suffix array search is not enough."""
        from .queries.searcher import Searcher

        return Searcher(self.reader, match).hits_to_count(query).total

    def count_many(
        self,
        queries: Iterable[TextOrIds] | ArrayLike,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> Array:
        """Count each query, or each row of a 2-D array of token ids, and return an int64 array."""
        reader = self.reader
        listed = as_batch("queries", queries)
        if isinstance(listed, list) and len(listed) <= VERY_FEW and scheduler is None:
            thread_count(1 if threads is None else threads)  # only to check it
            return np.array(list(map(self.count, listed)), np.int64)
        first, size = np.empty(0, np.int64), QUERIES_PER_TASK
        if len(listed) >= WORTH_A_TRY and scheduler is None:
            first = _count_some(reader, listed[:FEW])
            if is_cold():  # each query then waits for the disk, so smaller tasks pay off
                size = COLD_QUERIES_PER_TASK
        tasks = (listed[start : start + size] for start in range(len(first), len(listed), size))
        counts = np.concatenate([first, *spread(_count_some, reader, tasks, threads, scheduler)])
        if isinstance(listed, list) and len(listed) <= FEW:  # a longer list was not typed by hand
            list(map(self.count, compress(listed, counts == 0)))  # recount misses, for their hints
        return counts

    @shows_keywords
    def next(self, context: TextOrIds, **match: Unpack[MatchOptions]) -> Next:
        """Return every token that follows the context, with its count, the most frequent first."""
        if not match:
            return next_of(self.reader, context)
        from .queries.searcher import Searcher

        return Searcher(self.reader, match).next(context)

    def next_many(
        self,
        contexts: Iterable[TextOrIds] | ArrayLike,
        top: int | None = None,
        longest: bool = False,
        *,
        threads: int | None = None,
    ) -> NextMany:
        """Return the `top` most frequent next tokens of each context, or all of them by default.

        `contexts` may be a 2-D array or tensor of token ids, with one context in each row. With
        `longest`, each context backs off to its longest suffix that a token follows in the corpus.
        """
        true_or_false("longest", longest)
        top = 2**62 if top is None else whole_number("top", top, 0)
        batch = as_batch("contexts", contexts)
        return next_of_each(self.reader, batch, top, longest, thread_count(threads))

    def matches(self, text: TextOrIds) -> Matches:
        """Return the length and count of the longest match that ends at each token of the text."""
        from .queries.matching_statistics import Passage

        return next(Passage(self.reader, text).matches())

    @checked
    def concordance(
        self,
        start: Annotated[
            int, Option("The first row to show, from 1.", "ROW", least=1, noun="first row")
        ] = 1,
        limit: Annotated[
            int | None,
            Option("The number of rows to show.", "K", usual="all", least=0, limit=MOST_ROWS),
        ] = None,
    ) -> Iterator[Row]:
        """Iterate over the rows of the suffix array from `start`, which counts from 1.

        Each row has its signed count and the text of its first `info.order` tokens.
        """
        from .scans.concordance_rows import concordance_rows

        self.reader.require_full_form()
        rows = range(self.reader.tokens)[start - 1 :][:limit]
        return concordance_rows(self.reader, rows.start, rows.stop)

    def document(self, number: int) -> Document:
        """Return a document's text, source, line and metadata. Documents are numbered from 0."""
        member, number = self.reader.holder_of(number)
        return member.document(number)

    def origin(self, document: int) -> tuple[str, int, dict[str, Any]]:
        """Return a document's source, line and metadata, without reading its text."""
        member, number = self.reader.holder_of(document)
        return member.origin(number)

    def close(self) -> None:
        """Release the files. Queries that are already running finish first."""
        self._reader = self._counts = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._paths, self._content_id)

    def __repr__(self) -> str:
        return f"mmmonkey.open({self._paths[0] if len(self._paths) == 1 else self._paths!r})"


def open(paths: PathLike | Iterable[PathLike]) -> Index:
    """Open an index file, a folder of them or a list of them as one corpus.

    This reads only the files' headers.
    """
    return Index(paths)


def reader_of(index: Index) -> CorpusReader:
    if not isinstance(index, Index):
        raise WrongTypeError(f"Expected an index from mmmonkey.open, not {type(index).__name__}.")
    return index.reader


def _reopen(paths: list[str], content_id: str) -> Index:
    index = Index.__new__(Index)
    index._hold(reopened(paths, content_id))
    return index


def _count_some(reader: CorpusReader, queries: Sequence[TextOrIds] | Array) -> Array:
    return count_each(reader.members, queries)
