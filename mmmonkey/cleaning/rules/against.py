"""The rule for `--against`, which removes documents that contain a test item."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...contamination.any_match import AnyMatch
from ...contamination.judge import Judge
from ...index import CorpusReader
from ...items import TestItem
from ...search.defaults import least_length
from ...support.arrays import Array
from ...support.spool import Scratch
from ..ledger import Judged, Rule


class Against(Rule):
    reason = "against"

    def __init__(
        self, reader: CorpusReader, items: Iterable[TestItem], judge: Judge, scratch: Scratch
    ) -> None:
        self._matches: list[dict[str, Any]] = []
        # Each document's first match, plus 1. The last cell is for documents with no token.
        self._causes = scratch.zeros(reader.documents + 1, np.int64)
        self.items, self.short_items, self.doubts = 0, 0, Counter[str]()
        if judge.any_match:
            self._by_any_match(reader, items, least_length(reader, judge.min_length))
            return
        for item, verdict in judge.verdicts(reader, items):
            self.items += 1
            if verdict.leaked:
                self._blame([verdict.documents], item, item.names[verdict.field])
            elif verdict.reason:
                self.doubts[verdict.reason.value] += 1

    def causes(self, judged: Judged, evidence: None) -> Array:
        return np.asarray(self._causes.take(judged.numbers, mode="wrap") - 1)

    def match(self, cause: int) -> dict[str, Any]:
        return self._matches[cause]

    def _by_any_match(self, reader: CorpusReader, items: Iterable[TestItem], length: int) -> None:
        """A common run may be in millions of documents, so they stream, and only once."""
        rule = AnyMatch(reader, length, each_once=True)
        for item in items:
            self.items += 1
            fields = list(rule.of_each_field(item.text))
            for name, holders in zip(item.names, fields, strict=True):
                self._blame(holders.documents, item, name)
            self.short_items += any(holders.is_short for holders in fields)

    def _blame(self, holders: Iterable[Array], item: TestItem, field: str | None) -> None:
        cause, is_first = len(self._matches) + 1, False
        for documents in holders:
            new = documents[self._causes[documents] == 0]
            self._causes[new], is_first = cause, is_first or len(new) > 0
        if is_first:
            place = {"file": item.file, "item": item.number, "line": item.line}
            self._matches.append(place | {"field": field, "metadata": item.metadata})
