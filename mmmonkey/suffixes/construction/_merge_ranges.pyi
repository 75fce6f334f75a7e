from ...support.arrays import Array
from .run import Run

def divide(text: Array, run: Run, splitters: Array, depth: int) -> Array: ...
