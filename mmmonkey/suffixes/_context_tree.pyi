from collections.abc import Iterable
from typing import Self

from typing_extensions import disjoint_base

from ..support._pages import Pages
from ..support.arrays import Array
from ._part import Parts

@disjoint_base
class Tree:
    documents: int
    symbols: int
    def __new__(
        cls,
        parts: Parts,
        documents: int,
        openings: Iterable[Array] | None = None,
        pages: Pages | None = None,
    ) -> Self: ...

def document_positions(parts: Parts, part: int, start: int, stop: int) -> Array: ...

@disjoint_base
class Nodes:
    def __new__(cls, tree: Tree, count: int) -> Self: ...
