"""The files and the documents of a corpus that leak the most test items."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..index import CorpusReader, Hit
from ..index.readers.metadata_fields import field_of
from ..index.readers.positions import places_of
from ..support.arrays import Array


class Culprits(NamedTuple):
    """The sources and documents that leak the most items, worst first."""

    sources: list[tuple[str, int, int]]  # name, leaked items, and leaking documents
    documents: list[tuple[Hit, int]]  # the start of the document, and its leaked items
    all_sources: int
    all_documents: int


def culprits(reader: CorpusReader, holders: Iterable[Array], top: int) -> Culprits:
    """Rank the culprits. `holders` has, for each item, the sorted documents that contain it."""
    field, items_of_source = field_of(reader, "source"), Counter[int]()
    items = np.zeros(reader.documents, np.uint32)
    for some in holders:
        items[some] += 1
        items_of_source.update(np.unique(field.kinds_of(some)).tolist())
    leaking = np.flatnonzero(items)
    documents_of_source = np.bincount(field.kinds_of(leaking))
    sources = [
        (str(field.values[kind][0]), count, int(documents_of_source[kind]))
        for kind, count in items_of_source.items()
    ]
    sources.sort(key=lambda row: (-row[1], -row[2], row[0]))
    worst = np.sort(leaking[np.argsort(-items[leaking].astype(np.int64), kind="stable")[:top]])
    documents = list(zip(places_of(reader, worst), items[worst].tolist(), strict=True))
    documents.sort(key=lambda row: -row[1])
    return Culprits(sources[:top], documents, len(sources), len(leaking))
