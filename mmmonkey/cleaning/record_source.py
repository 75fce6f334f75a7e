"""The interface through which `clean` reads a corpus, whether it is files or an index."""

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
    scratch: Scratch  # for tables, which spill to disk once they outgrow its memory
    folder: Path  # for temporary files
    progress: Progress

    @property
    def longest(self) -> int:
        """Return the size of the longest document that fits the budget."""
        return self.budget.memory // COPIES

    @property
    def block(self) -> int:
        """Return the most bytes that a block should have, with several in flight per thread."""
        return self.longest // (8 * self.budget.reading_threads)


class RecordSource(ABC):
    name: str
    rules: Rules
    tokenizer: str | None  # the tokenizer's JSON
    paths: list[PathLike]  # its files, for the output guard

    @abstractmethod
    def each(
        self, work: Callable[[Block], Result], space: Workspace, stage: str
    ) -> Iterator[Result]:
        """Call `work` on each block, on any thread, and yield the results in corpus order."""

    @abstractmethod
    def index(self, space: Workspace) -> Index:
        """Return the corpus's index, building a temporary one if it has none."""

    @abstractmethod
    def sources(self) -> list[str]:
        """Return the names of the corpus's source files."""

    @abstractmethod
    def schemas(self) -> list[Any]:
        """Return the Arrow schemas of the corpus's files, with None for files that have none."""

    def has_key(self, key: str) -> bool:
        """Return whether a document that came from no record may have this metadata key."""
        return False
