"""Adding up the reuse between the values of a field."""

from collections import Counter
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from ..index import CorpusReader
from ..index.readers.metadata_fields import Value, field_of, text_of
from ..index.readers.positions import documents_at
from ..index.scans.passage_pairs import PassagePairs, tokens_of
from ..support.arrays import Array


class Shared(NamedTuple):
    """What the documents with two values of a field have in common."""

    first: Value
    second: Value
    passages: int
    tokens: int


class SharedValues:
    """Within one corpus a pair of values has one row, in the order in which it was first met."""

    def __init__(self, corpora: PassagePairs, field: str) -> None:
        self._sides = _kinds_in(corpora.first, field), _kinds_in(corpora.second, field)
        self._has_order = corpora.table is not None
        self._passages, self._tokens = Counter[tuple[int, int]](), Counter[tuple[int, int]]()

    def add(self, pairs: Array) -> None:
        first, second = self._sides[0][0](pairs[:, 0]), self._sides[1][0](pairs[:, 2])
        for key, tokens in zip(
            zip(first, second, strict=True), tokens_of(pairs).tolist(), strict=True
        ):
            self._passages[key] += 1
            self._tokens[key] += tokens

    def rows(self) -> list[Shared]:
        rows: dict[tuple[str, ...], Shared] = {}
        for kinds, passages in self._passages.items():
            met = set()
            for a, b in product(self._sides[0][1](kinds[0]), self._sides[1][1](kinds[1])):
                names = [text_of(a), text_of(b)]
                if (key := tuple(names if self._has_order else sorted(names))) not in met:
                    row = rows.get(key, Shared(a, b, 0, 0))
                    tokens = row.tokens + self._tokens[kinds]
                    rows[key] = row._replace(passages=row.passages + passages, tokens=tokens)
                    met.add(key)
        return sorted(rows.values(), key=lambda row: -row.tokens)


def _kinds_in(
    reader: CorpusReader, name: str
) -> tuple[Callable[[Array], list[int]], Callable[[int], tuple[Value, ...]]]:
    """Return functions from positions to the kinds of their documents, and from those to values."""
    field = None if name == "document" else field_of(reader, name)

    def kinds(positions: Array) -> list[int]:
        ascending, places = np.unique(positions, return_inverse=True)
        documents = documents_at(reader, ascending)[0]
        return list((field.kinds_of(documents) if field else documents)[places].tolist())

    return kinds, lambda kind: field.values[kind] if field else (kind,)
