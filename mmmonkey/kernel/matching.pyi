from ..arrays import Array, Symbols
from .part import Parts

def longest_matches(parts: Parts, text: Symbols) -> tuple[Array, Array]: ...
