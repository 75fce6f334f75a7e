from typing import Self, final

from ._smoothing import Smoothing

AT_ONCE: int

@final
class Steps:
    def __new__(cls, model: Smoothing) -> Self: ...
