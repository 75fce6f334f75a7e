"""The rows of `next`."""

import numpy as np

from ..index import Index
from ..text.units import TextOrIds
from .queries import parse_query
from .rows import Rows


def next_rows(index: Index, context: TextOrIds, top: int | None = None) -> Rows:
    """How often the context occurs, and what follows it. A document's end is the token None."""
    tokens, counts, ends = index.next(parse_query(index, context))
    listed = tokens.tolist() if isinstance(tokens, np.ndarray) else tokens
    pairs: list[tuple[object, int]] = list(zip(listed, counts.tolist(), strict=True))
    if ends:
        pairs.insert(np.count_nonzero(counts >= ends), (None, ends))
    total = int(counts.sum()) + ends
    rows = ({"token": token, "count": n, "probability": n / total} for token, n in pairs[:top])
    return Rows(["token", "count", "probability"], rows, {"total": total})
