from typing import Self, final

from ._tables import Tables

@final
class Sifter:
    def __new__(cls, tables: Tables, temperature: float, top_k: int, top_p: float) -> Self: ...
