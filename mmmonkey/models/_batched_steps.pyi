from typing import Self, final

from ._kneser_ney import Smoothing

AT_ONCE: int

@final
class BatchedSteps:
    def __new__(cls, model: Smoothing) -> Self: ...
