from ...support.arrays import Array

RUN_CLASSES: int
CLASSES: int

def histograms(values: Array, bits: int) -> Array: ...
def encode(values: Array, bits: int, lengths: Array, words: Array) -> tuple[Array, Array]: ...
