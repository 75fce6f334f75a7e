from typing import final

from ...support._pages import Pages
from ...support.arrays import Array
from .._gap_sequence import Gaps
from .._part import Part

def sample_counts(positions: int, spacing: int) -> tuple[int, int]: ...

@final
class CompactPart(Part):
    def __init__(
        self,
        document_starts: Array,
        stretch: Array,
        rows: int,
        spacing: int,
        successors: Gaps,
        positions: Array,
        ranks: Array,
        first_rows: Array,
        *,
        pages: Pages | None = None,
    ) -> None: ...
    @property
    def successors(self) -> Gaps: ...
    @property
    def spacing(self) -> int: ...
    def ranks(self, start: int, stop: int) -> Array: ...
    def openings(self) -> Array: ...
    def symbols(self, ranks: Array) -> Array: ...
    def fits_samples(self, ranks: Array, start: int) -> bool: ...
