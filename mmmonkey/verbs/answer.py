"""What every verb answers with: rows, a summary and hints."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from ..support.hints import Hint

Fields = Mapping[str, Any]
Block = Sequence[Sequence[Any]]  # some rows, as a list of values for each column

AT_ONCE = 1 << 10  # rows


class Blocks:
    """Rows that come many at a time, so that they can be printed a column at a time."""

    def __init__(self, columns: Sequence[str], blocks: Iterable[Block]) -> None:
        self.columns, self.blocks = columns, blocks

    @classmethod
    def of(
        cls, columns: Sequence[str], rows: Iterable[Any], weigh: Callable[[Any], int] = lambda _: 1
    ) -> "Blocks":
        """Gather rows that each have a value for each column. A large row can weigh as several."""
        return cls(columns, _gathered(iter(rows), weigh))

    def __iter__(self) -> Iterator[Fields]:
        for block in self.blocks:
            for row in zip(*block, strict=True):
                yield dict(zip(self.columns, row, strict=True))


def _gathered(rows: Iterator[Any], weigh: Callable[[Any], int]) -> Iterator[Block]:
    weight = AT_ONCE
    while weight >= AT_ONCE:
        some, weight = [], 0
        try:
            for row in rows:
                some.append(row)
                if (weight := weight + weigh(row)) >= AT_ONCE:
                    break
        finally:  # the rows before an error are still printed
            if some:
                yield list(zip(*some, strict=True))


class Answer(NamedTuple):
    """The rows are what the command prints with `--json`, and what the server sends."""

    columns: Sequence[str] = ()
    rows: Iterable[Fields] = ()  # each has those keys, in that order; they can be read only once
    summary: Fields = MappingProxyType({})  # of the whole answer, however few rows are given
    hints: Sequence[Hint] = ()  # complete once the rows have been read

    # The rest is for people at a terminal.
    cells: Mapping[str, Callable[[Any], Any]] = MappingProxyType({})  # how a table shows a column
    text: str | None = None  # printed in place of a table
    remarks: Iterable[str] = ()  # sentences for standard error, after the rows
    result: Any = None  # whatever the verb's own printer needs

    @classmethod
    def of(cls, columns: Sequence[str], rows: Iterable[Iterable[Any]], **more: Any) -> "Answer":
        """Answer with tuples, or named tuples, that have a value for each column."""
        return cls(columns, Blocks.of(columns, rows), **more)
