from typing import final

@final
class BitVectors: ...
