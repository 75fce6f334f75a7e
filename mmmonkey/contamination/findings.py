"""The verdict on each test item, and the totals for each file."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..index import Hit
from ..items import TestItem
from ..text.units import TextOrIds
from .leaks import SHORT, Leaks
from .overlap_spans import Overlap, OverlapSummary


class Finding(NamedTuple):
    """A test item, with its overlap with the corpus and whether it has leaked."""

    file: str
    line: int
    text: TextOrIds
    names: tuple[str | None, ...]  # the names of the text's fields, indexed by `Span.field`
    metadata: dict[str, Any]  # the record's other fields
    overlap: Overlap
    leaked: bool  # it has a match for which `clean` would remove a document
    documents: list[Hit] | None = None  # the start of each such document, if `sources` is None

    @classmethod
    def of(cls, item: TestItem, row: Overlap, leaks: Leaks) -> "Finding":
        leaked = any(span.end - span.start >= SHORT for span in row.spans)
        if row.spans and not leaked:
            leaked = any(
                len(some) for each in leaks.of_each_field(item.text) for some in each.documents
            )
        return cls(item.file, item.line, item.text, item.names, item.metadata, row, leaked)

    @property
    def fields(self) -> list[str]:
        """The names of the fields that have a match."""
        return list(dict.fromkeys(filter(None, (self.names[s.field] for s in self.overlap.spans))))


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
        for finding in findings:
            self.add(finding)

    def add(self, finding: Finding) -> None:
        self.total = self.total.including(finding)
        self.files[finding.file] = self.files.get(finding.file, FileSummary()).including(finding)
