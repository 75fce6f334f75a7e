from typing import Self, final

@final
class LongMatchCache:
    def __new__(cls, memory: int) -> Self: ...
    @property
    def compared(self) -> int: ...
