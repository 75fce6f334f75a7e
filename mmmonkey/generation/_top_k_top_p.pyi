from typing import Self, final

from ..models._next_tables import Tables

@final
class TopSampler:
    def __new__(cls, tables: Tables, temperature: float, top_k: int, top_p: float) -> Self: ...
