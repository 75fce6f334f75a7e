"""Drafts: batches whose construction is deferred, so that it can run on any thread."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias, TypeVar

from ..support.threads import in_parallel
from .batch import Batch

Draft: TypeAlias = Batch | Callable[[], Iterable[Batch]]
Result = TypeVar("Result")


def worked_on(
    drafts: Iterable[Draft], work: Callable[[Batch], tuple[Batch, Result]], threads: int
) -> Iterator[tuple[Batch, Result]]:
    """Make each batch and call `work` on it in the same thread. Yield the results in order."""

    def make(draft: Draft) -> list[tuple[Batch, Result]]:
        return list(map(work, draft() if callable(draft) else [draft]))

    passed = 0
    for made in in_parallel(make, drafts, threads):
        for batch, result in made:
            yield batch._replace(lines=batch.lines + passed, passes=0), result
            passed = passed + batch.passes if batch.unfinished else 0


def finished(drafts: Iterable[Draft], threads: int = 1) -> Iterator[Batch]:
    return (batch for batch, _ in worked_on(drafts, lambda batch: (batch, None), threads))
