from typing import final

from ...support.arrays import Array

@final
class Wavefront:
    def compare(self, a: Array, b: Array) -> tuple[int, Array, Array]: ...
