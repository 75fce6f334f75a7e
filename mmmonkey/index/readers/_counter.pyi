from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, final

from typing_extensions import disjoint_base

from ...suffixes._part import Parts
from ...support.arrays import Array, Symbols
from ...text._integer_symbols import Numbering
from ...text.units import TextOrIds

@final
class Counts:
    def __new__(
        cls,
        files: Iterable[tuple[Parts, object, Callable[[Any], Symbols], Numbering | None]],
        of_text: Callable[[str], int] | None,
        are_subwords: bool,
    ) -> Self: ...
    def of(self, query: object) -> int: ...

@disjoint_base
class Counting:
    _counts: Counts | None
    def count(
        self,
        query: TextOrIds,
        pattern: bool = False,
        ignore_case: bool = False,
        where: Mapping[str, Any] | Iterable[str] | str | None = None,
        edits: int | None = None,
    ) -> int: ...

def matching_rows(parts: Parts, query: Symbols) -> list[tuple[int, int]]: ...
def count_many(parts: Parts, symbols: Symbols | Array, bounds: Array, counts: Array) -> None: ...
