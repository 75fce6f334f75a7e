from ..arrays import Array, Symbols
from .part import Part

def longest_matches(part: Part, text: Symbols) -> tuple[Array, Array]: ...
