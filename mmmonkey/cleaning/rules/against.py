"""The rule for `--against`, which removes documents that contain a test item."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...contamination.leaks import Leaks
from ...index import CorpusReader
from ...items import TestItem
from ...support.arrays import Array
from ...support.spool import Scratch
from ..ledger import Judged, Rule


class Against(Rule):
    reason = "against"

    def __init__(
        self, reader: CorpusReader, items: Iterable[TestItem], length: int, scratch: Scratch
    ) -> None:
        self._matches: list[dict[str, Any]] = []
        # Each document's first match, plus 1. The last cell is for documents with no token.
        self._causes = scratch.zeros(reader.documents + 1, np.int64)
        self.items = self.short_items = 0
        leaks = Leaks(reader, length, each_once=True)
        for item in items:
            is_short = False
            for name, holders in zip(item.names, leaks.of_each_field(item.text), strict=True):
                is_short |= holders.is_short
                match = {"file": item.file, "item": item.number, "line": item.line, "field": name}
                self._blame(holders.documents, match | {"metadata": item.metadata})
            self.items, self.short_items = self.items + 1, self.short_items + is_short

    def causes(self, judged: Judged, evidence: None) -> Array:
        return np.asarray(self._causes.take(judged.numbers, mode="wrap") - 1)

    def match(self, cause: int) -> dict[str, Any]:
        return self._matches[cause]

    def _blame(self, holders: Iterable[Array], match: dict[str, Any]) -> None:
        cause, is_first = len(self._matches) + 1, False
        for documents in holders:
            new = documents[self._causes[documents] == 0]
            self._causes[new], is_first = cause, is_first or len(new) > 0
        if is_first:
            self._matches.append(match)
