from ..arrays import Array
from .merging import Merge
from .part import Part

class Groups:
    sizes: Array
    weights: Array
    def __init__(self, base: int, top: int, width: int) -> None: ...
    def scan(self, part: Part, start: int, stop: int) -> None: ...
    def scan_merged(self, merge: Merge) -> None: ...
