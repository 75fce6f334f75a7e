from typing import Self, final

from ...suffixes._part import Parts
from ...support.arrays import Array
from ...text._integer_symbols import Numbering
from ...text._token_texts import TokenTexts

@final
class TextSearch:
    def __new__(
        cls,
        texts: TokenTexts,
        numbering: Numbering,
        parts: Parts,
        closed: bool = False,
        unfinished: bool = False,
    ) -> Self: ...
    def count(self, text: bytes) -> int: ...
    def count_many(self, texts: bytes, bounds: Array, counts: Array) -> None: ...
    def count_beginnings(self, text: bytes) -> Array: ...
    def runs(self, text: bytes) -> list[tuple[int, int, int]]: ...
