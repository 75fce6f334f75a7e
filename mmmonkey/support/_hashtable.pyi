"""A hash table of counts, which only other compiled modules use."""

from typing import final

import numpy as np

CELL: np.dtype[np.void]

@final
class CountTable: ...
