"""What `clean` asks of a corpus, be it files or an index."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..building.budget import Budget
from ..building.progress import Progress
from ..index import Index
from ..support.argument_checks import PathLike
from ..support.spool import Scratch
from ..text.rules import Rules
from .block import Block

Result = TypeVar("Result")

COPIES = 16  # bytes of memory for each byte of a document that is being judged or written


class Workspace(NamedTuple):
    budget: Budget
    scratch: Scratch  # for tables, which lie on the disk once they outgrow its memory
    folder: Path  # for temporary files
    progress: Progress

    @property
    def longest(self) -> int:
        """Of a document."""
        return self.budget.memory // COPIES

    @property
    def block(self) -> int:
        """The most bytes that one should have, with several under way on each thread."""
        return self.longest // (8 * self.budget.reading_threads)


class RecordSource(ABC):
    name: str
    rules: Rules
    tokenizer: str | None  # its JSON
    paths: list[PathLike]  # for the guard

    @abstractmethod
    def each(
        self, work: Callable[[Block], Result], space: Workspace, stage: str
    ) -> Iterator[Result]:
        """What `work` makes of each block, on any thread, in the corpus's order."""

    @abstractmethod
    def index(self, space: Workspace) -> Index:
        """Its own, or one that is built for the purpose."""

    @abstractmethod
    def sources(self) -> list[str]:
        """The names of its files."""

    @abstractmethod
    def schemas(self) -> list[Any]:
        """Arrow's, for its files that have one, and None if any has not."""

    def has_key(self, key: str) -> bool:
        """Whether the metadata of a document that came from no record may have it."""
        return False
