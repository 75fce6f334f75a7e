from collections.abc import Callable
from typing import Any, final

from ...support.arrays import Array

def partners_of(
    keys: Array,
    starts: Array,
    ends: Array,
    fixed: int,
    share: float,
    zeros: Callable[[int, Any], Array],
) -> Array: ...

@final
class Join: ...
