from typing import Self, final

from ...models._predictor import Predictor
from ...support.arrays import Array

@final
class Bagged(Predictor):
    def __new__(
        cls,
        stream: Predictor,
        bags: Array,
        shares: Array,
        members: Array,
        bounds: Array,
        sums: Array,
    ) -> Self: ...
