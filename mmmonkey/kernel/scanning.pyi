from ..arrays import Array

class Scanner:
    def __init__(
        self, classes: bytes, letters: bool, glyphs: bytes, glyph_bounds: Array
    ) -> None: ...
