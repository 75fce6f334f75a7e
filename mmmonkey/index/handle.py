"""An open index."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..errors import UsageError, WrongTypeError
from ..support._pages import is_cold
from ..support.arrays import Array, ArrayLike
from ..support.checks import PathLike, as_batch, as_paths, true_or_false, whole_number
from ..support.cluster import spread
from ..support.threads import thread_count
from ..text.units import Query
from ._counting import Counting
from .concordance import concordance_rows
from .contents import Contents, reopened
from .following import next_of, next_of_each
from .passages import Passage
from .queries import count_each
from .results import Document, Info, Matches, Next, NextMany, Row

if TYPE_CHECKING:
    from .selection import Where

QUERIES_PER_TASK = 1 << 13
COLD_QUERIES_PER_TASK = 256
VERY_FEW, FEW, WORTH_A_TRY = 4, 32, 1024  # queries


class Index(Counting):
    """Answers from mapped files. Many threads may share one, and it survives `fork`."""

    def __init__(self, paths: PathLike | Iterable[PathLike]) -> None:
        self._hold(Contents(as_paths(paths)))

    def _hold(self, contents: Contents) -> None:
        self._contents: Contents | None = contents
        self._counts = contents.counts
        self._paths, self._content_id = contents.paths, contents.content_id

    @property
    def contents(self) -> Contents:
        """For mmmonkey's own analyses. Holding it keeps the files mapped."""
        contents = self._contents
        if contents is None:
            raise UsageError(f"The index {' and '.join(self._paths)} is closed.")
        return contents

    @cached_property
    def info(self) -> Info:
        contents = self.contents
        members, rules = contents.members, contents.rules
        return Info(
            format_version=max(member.file.directory.version for member in members),
            unit=rules.unit,
            order=contents.order,
            tokens=contents.tokens,
            documents=contents.documents,
            vocabulary=contents.vocabulary,
            parts=sum(len(member.lookup.parts) for member in members),
            bytes=contents.size,
            document_rule=rules.documents,
            lowercase=rules.lowercase,
            verbatim=rules.verbatim,
            spaces=rules.spaces,
            glyphs=" ".join(rules.glyphs),
            files=len(members),
            content_id=contents.content_id,
            punctuation=rules.punctuation,
            edition=rules.edition,
            original_text=contents.is_as_given,
            compact=bool(contents.compact_members),
        )

    @property
    def unit(self) -> str:
        return self.contents.rules.unit

    def _count_hits(
        self, query: Query, pattern: bool, ignore_case: bool, where: "Where | None"
    ) -> int:
        """For `count`, when one search will not do."""
        from .searching import hits_to_count

        return hits_to_count(self.contents, query, pattern, ignore_case, where).total

    def count_many(
        self,
        queries: Iterable[Query] | ArrayLike,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> Array:
        """The count of each query, or of each row of a 2-D id array, as int64."""
        contents = self.contents
        listed = as_batch("queries", queries)
        if isinstance(listed, list) and len(listed) <= VERY_FEW and scheduler is None:
            thread_count(1 if threads is None else threads)  # only to check it
            return np.array(list(map(self.count, listed)), np.int64)
        first, size = np.empty(0, np.int64), QUERIES_PER_TASK
        if len(listed) >= WORTH_A_TRY and scheduler is None:
            first = _count_some(contents, listed[:FEW])
            if is_cold():  # then a query costs so much that far fewer are worth a thread
                size = COLD_QUERIES_PER_TASK
        tasks = (listed[start : start + size] for start in range(len(first), len(listed), size))
        counts = np.concatenate([first, *spread(_count_some, contents, tasks, threads, scheduler)])
        if isinstance(listed, list) and len(listed) <= FEW:  # more were not typed
            list(map(self.count, compress(listed, counts == 0)))  # for their hints
        return counts

    def next(self, context: Query) -> Next:
        """Every token that follows the context. Time follows the number of different ones."""
        return next_of(self.contents, context)

    def next_many(
        self,
        contexts: Iterable[Query] | ArrayLike,
        top: int | None = None,
        longest: bool = False,
        *,
        threads: int | None = None,
    ) -> NextMany:
        """The `top` tokens after each query, or after each row of a 2-D array or tensor of ids.

        With `longest`, a context gives way to its longest ending that a token follows.
        """
        true_or_false("longest", longest)
        top = 2**62 if top is None else whole_number("top", top, 0)
        batch = as_batch("contexts", contexts)
        return next_of_each(self.contents, batch, top, longest, thread_count(threads))

    def matches(self, text: Query) -> Matches:
        """For each token of the text, the length and count of the longest match that ends there."""
        return next(Passage(self.contents, text).matches())

    def concordance(self, start: int = 1, limit: int | None = None) -> Iterator[Row]:
        """The sorted rows from `start`, with their signed counts and first `info.order` tokens."""
        self.contents.require_full_form()
        first, last = whole_number("first row", start, 1) - 1, self.contents.tokens
        if limit is not None:
            last = min(first + whole_number("limit", limit, 0), last)
        return concordance_rows(self.contents, first, last)

    def document(self, number: int) -> Document:
        """A document, counted from 0, with where it came from."""
        member, number = self.contents.holder_of(number)
        return member.document(number)

    def origin(self, document: int) -> tuple[str, int, dict[str, Any]]:
        """A document's source, line and metadata, without reading its text."""
        member, number = self.contents.holder_of(document)
        return member.origin(number)

    def close(self) -> None:
        """Let go of the files. Queries that are under way finish first."""
        self._contents = self._counts = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._paths, self._content_id)

    def __repr__(self) -> str:
        return f"mmmonkey.open({self._paths[0] if len(self._paths) == 1 else self._paths!r})"


def open(paths: PathLike | Iterable[PathLike]) -> Index:
    """Open a file, a folder of files or a list of them as one corpus. This reads only headers."""
    return Index(paths)


def contents_of(index: Index) -> Contents:
    if not isinstance(index, Index):
        raise WrongTypeError(f"Expected an index from mmmonkey.open, not {type(index).__name__}.")
    return index.contents


def _reopen(paths: list[str], content_id: str) -> Index:
    index = Index.__new__(Index)
    index._hold(reopened(paths, content_id))
    return index


def _count_some(contents: Contents, queries: Sequence[Query] | Array) -> Array:
    return count_each(contents.members, queries)
