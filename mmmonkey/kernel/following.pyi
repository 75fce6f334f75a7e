from ..arrays import Array, Symbols
from .part import Part

def following(part: Part, context: Symbols) -> tuple[Array, Array, int]: ...
