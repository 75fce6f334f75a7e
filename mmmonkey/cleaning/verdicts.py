"""Which documents go, and why."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..index.found import Found
from ..index.remains import Doomed, Remains
from ..index.selection import Wanted, Where, conditions_of, documents_with
from ..search.items import TestItem
from ..search.leaks import Leaks
from ..support.arrays import Array
from ..support.spool import Scratch
from ..text.units import Query

# In the order in which they are applied. Each sees only what those before it have left.
REASONS = ("drop", "drop-query", "against", "duplicates", "near", "cut-repeats")
BY_COPIES = REASONS.index("duplicates")  # from here on, a cause is the first copy's position
KEPT = 0  # in place of a reason's number, from 1


class Removed(NamedTuple):
    documents: int = 0
    tokens: int = 0  # theirs, and those that were cut out of others
    shortened: int = 0  # documents that lost only some of their tokens


class Verdicts:
    """For each document, the first reason that removed it, and the cause: what it matched."""

    def __init__(self, remains: Remains, scratch: Scratch) -> None:
        self.remains, self._contents = remains, remains.contents
        self.reasons = scratch.zeros(self._contents.documents, np.uint8)
        self.causes = scratch.zeros(self._contents.documents, np.int64)
        self.matches: list[dict[str, Any]] = []  # for the reasons that the user chose
        self.removed: dict[str, Removed] = {}
        self.items = self.short_items = 0
        self.unmet_drops: dict[str, list[str]] = {}
        self.unmet_queries: list[str | list[int]] = []

    def drop(self, where: Where) -> None:
        for field, values in conditions_of(where).items():
            wanted = Wanted(field, values)
            match = {"field": field} | ({"value": values[0]} if len(values) == 1 else {})
            self._remove_for("drop", documents_with(self._contents, wanted), match)
            if wanted.unmet:
                self.unmet_drops[field] = list(wanted.unmet)

    def drop_query(self, queries: Iterable[Query]) -> None:
        for query in queries:
            found = Found.of(self._contents, [query])
            shown = query if isinstance(query, str) else list(map(int, query))
            self._remove_for("drop-query", found.documents(), {"query": shown})
            if not found.total:
                self.unmet_queries.append(shown)

    def against(self, items: Iterable[TestItem], length: int) -> None:
        leaks = Leaks(self._contents, length, each_once=True)
        self.removed.setdefault("against", Removed())
        for item in items:
            is_short = False
            for name, holders in zip(item.names, leaks.of_each_field(item.text), strict=True):
                is_short |= holders.is_short
                match = {"file": item.file, "item": item.number, "line": item.line, "field": name}
                self._remove_for("against", holders.documents, match | {"metadata": item.metadata})
            self.items, self.short_items = self.items + 1, self.short_items + is_short

    def duplicates(self) -> None:
        self._remove("duplicates", self.remains.duplicates())

    def near(self, share: float, length: int) -> None:
        self._remove("near", self.remains.near_duplicates(share, length))

    def cut_repeats(self, length: int) -> None:
        self._remove("cut-repeats", self.remains.cut_repeats(length))
        documents, tokens, _ = self.removed["cut-repeats"]
        self.removed["cut-repeats"] = Removed(
            documents, tokens + self.remains.tokens_cut, self.remains.documents_cut
        )

    def _remove_for(self, reason: str, chosen: Iterator[Array], match: dict[str, Any]) -> None:
        cause = len(self.matches)
        if self._remove(reason, ((some, np.full(len(some), cause)) for some in chosen)):
            self.matches.append(match)

    def _remove(self, reason: str, doomed: Doomed) -> bool:
        """Says whether any of them was still there."""
        before = documents, tokens, _ = self.removed.get(reason, Removed())
        for numbers, causes in doomed:
            is_new = self.reasons[numbers] == KEPT
            if len(numbers := numbers[is_new]):
                self.reasons[numbers] = REASONS.index(reason) + 1
                self.causes[numbers] = causes[is_new]
                documents, tokens = documents + len(numbers), tokens + self.remains.remove(numbers)
        self.removed[reason] = Removed(documents, tokens)
        return documents > before.documents
