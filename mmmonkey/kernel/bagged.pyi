from ..arrays import Array
from .reader import Reader

class Bagged(Reader):
    def __init__(self, stream: Reader, bags: Array, shares: Array) -> None: ...
