from ..support.arrays import Array, Symbols
from ._part import Parts

__pyx_capi__: dict[str, object]  # what other kernels call

def read_ahead(parts: Parts, text: Symbols | Array) -> None: ...
