from .reader import Reader
from .tree import Tree

class Longest(Reader):
    def __init__(self, tree: Tree, limit: int, anchors: bool) -> None: ...

class Topped(Reader):
    def __init__(self, base: Reader, top: Longest, prior: float, decay: float) -> None: ...
