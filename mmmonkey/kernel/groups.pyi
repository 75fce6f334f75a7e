from ..arrays import Array
from .part import Part

def tally_groups(part: Part, start: int, stop: int, base: int, top: int) -> tuple[Array, Array]: ...
