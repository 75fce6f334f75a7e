"""The verdict on each test item, and the totals for each file."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..copies.differences import Marked, differences
from ..index import Hit
from ..items import TestItem
from ..text.originals.token_alignment import as_written
from ..text.units import TextOrIds
from .overlap_spans import Overlap, OverlapSummary


class Finding(NamedTuple):
    """A test item, with its overlap with the corpus and whether it has leaked."""

    file: str
    line: int
    text: TextOrIds
    names: tuple[str | None, ...]  # the names of the text's fields, indexed by `Span.field`
    metadata: dict[str, Any]  # the record's other fields
    overlap: Overlap
    leaked: bool  # `clean` would remove some document for it
    documents: list[Hit] | None = None  # the start of each such document, if `sources` is None

    @classmethod
    def of(cls, item: TestItem, row: Overlap) -> "Finding":
        return cls(item.file, item.line, item.text, item.names, item.metadata, row, row.leaked)

    @property
    def has_a_match(self) -> bool:
        return bool(self.overlap.spans or self.overlap.reason)

    @property
    def fields(self) -> list[str]:
        """The names of the fields that have a match."""
        return list(dict.fromkeys(filter(None, (self.names[s.field] for s in self.overlap.spans))))

    def differences(self) -> tuple[Marked, Marked] | None:
        """Mark how the item and its closest passage differ."""
        closest = self.overlap.closest
        return closest and differences(as_written(self.text).strip(), closest.match)


class FileSummary(NamedTuple):
    """The totals of an audit for one file of test items, or for all of them."""

    overlap: OverlapSummary = OverlapSummary()
    leaked: int = 0  # the number of leaked items

    @property
    def leaked_share(self) -> float:
        return self.leaked / max(self.overlap.items, 1)

    def including(self, finding: Finding) -> "FileSummary":
        return FileSummary(self.overlap.including(finding.overlap), self.leaked + finding.leaked)


class Tally:
    """Running totals of the findings, overall and for each file."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        self.total, self.files = FileSummary(), dict[str, FileSummary]()
        self.reasons = Counter[str | None]()
        for finding in findings:
            self.add(finding)

    def add(self, finding: Finding) -> None:
        self.reasons[finding.overlap.reason] += 1
        self.total = self.total.including(finding)
        self.files[finding.file] = self.files.get(finding.file, FileSummary()).including(finding)
