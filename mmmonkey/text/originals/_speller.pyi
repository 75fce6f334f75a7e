from collections.abc import Callable
from typing import Self, final

from ...support._pages import Checked
from ...support.arrays import Array
from .._words import Vocabulary

USUAL_GAPS: tuple[bytes, ...]
WITHOUT_TEXT: int

@final
class Speller:
    def __new__(
        cls,
        words: Vocabulary,
        tokens: Checked,
        frame: Callable[[int], tuple[bytes, int]],
        positions: int,
        frame_size: int,
        step: int,
        marks_words: bool,
    ) -> Self: ...
    def texts(self, start: int, stop: int) -> list[bytes | None]: ...
    def stretch(self, start: int, stop: int, spaces_tokens: bool) -> tuple[bytes, Array, Array]: ...
    def excerpts(self, rows: Array, width: int) -> list[tuple[str, str, str, int, int] | None]: ...
    def marks_are_right(self, documents: Array) -> bool: ...
