"""Checking files of test items against a corpus."""

from collections.abc import Iterable
from itertools import tee
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from ..errors import UsageError
from ..index import Index, reader_of
from ..index.readers.positions import places_of
from ..index.readers.side_cache import files_of
from ..items import Paths, TestFiles, TestItem
from ..messages import option
from ..search.defaults import least_length
from ..sources.options import ReadingOptions
from ..storage.output_guard import check_output
from ..support.argument_checks import PathLike, as_path, as_paths, real_number, true_or_false
from ..verbs.signature import shows_keywords
from .findings import FileSummary, Finding, Tally
from .html_report import REPORT, write_findings
from .leaks import Leaks
from .overlap_spans import Overlap, overlap

NO_DOCUMENTS = np.empty(0, np.int64)


class Audit(NamedTuple):
    findings: list[Finding]
    files: dict[str, FileSummary]
    total: FileSummary
    failed: list[str]  # the files in which the share of leaked items is above the threshold


class Report(NamedTuple):
    path: Path
    files: list[str]  # that the items are read from


class Auditor:
    """Gives its `findings` as they come. After the last, its `tally` is final."""

    def __init__(
        self,
        index: Index,
        items: Iterable[TestItem],
        min_length: int | None = None,
        *,
        sources: int | None = 3,
        only_matches: bool = False,
        fail_above: float | None = None,
        report: Report | None = None,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        true_or_false("only_matches", only_matches)
        if fail_above is not None and not 0 <= real_number("threshold", fail_above) < 1:
            raise UsageError(
                f"{option('fail_above')} takes a share from 0 and below 1, not {fail_above}."
            )
        self._reader, self._report, self._threshold = reader_of(index), report, fail_above
        if report:  # so that a mistake shows before the work is done
            check_output(report.path, REPORT, [*files_of(self._reader), *report.files])
        self._reported: list[Finding] = []
        self.min_length = least_length(self._reader, min_length)
        self._leaks = Leaks(self._reader, self.min_length)
        self.lists_documents = sources is None
        self.tally = Tally()
        items, again = tee(items)
        texts = (item.text for item in again)
        rows = overlap(
            index, texts, self.min_length, sources=sources, threads=threads, scheduler=scheduler
        )
        found = (self._finding(item, row) for item, row in zip(items, rows, strict=True))
        self.findings = (each for each in found if each.overlap.spans or not only_matches)

    @property
    def failed(self) -> list[str]:
        most = 1 if self._threshold is None else self._threshold
        return [name for name, file in self.tally.files.items() if file.leaked_share > most]

    def finish(self) -> None:
        """After the last finding: write the report, if one was asked for."""
        if self._report is None:
            return
        path, files = self._report
        tests = Path(files[0]).name if len(files) == 1 else f"{len(self.tally.files):,} files"
        corpus = ", ".join(Path(name).name for name in self._reader.paths)
        title = f"{tests} in {corpus}: matches of {self.min_length:,} tokens or more"
        write_findings(self._reader, self._reported, path, title, files, self._leaks)

    def _finding(self, item: TestItem, row: Overlap) -> Finding:
        finding = Finding.of(item, row, self._leaks)
        if self.lists_documents:
            holders = self._leaks.documents_of(item.text) if finding.leaked else NO_DOCUMENTS
            finding = finding._replace(documents=places_of(self._reader, holders))
        self.tally.add(finding)
        if self._report:
            self._reported.append(finding)
        return finding


@shows_keywords
def audit(
    index: Index,
    files: Paths,
    min_length: int | None = None,
    *,
    sources: int | None = 3,
    only_matches: bool = False,
    fail_above: float | None = None,
    html: PathLike | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **options: Unpack[ReadingOptions],
) -> Audit:
    """All of `mmmonkey overlap`, for files or folders of test items. `sources=None` gives all."""
    paths = as_paths(files)
    report = None if html is None else Report(Path(as_path(html)), paths)
    auditor = Auditor(
        index,
        TestFiles(index, paths, options).items(),
        min_length,
        sources=sources,
        only_matches=only_matches,
        fail_above=fail_above,
        report=report,
        threads=threads,
        scheduler=scheduler,
    )
    findings = list(auditor.findings)
    auditor.finish()
    return Audit(findings, auditor.tally.files, auditor.tally.total, auditor.failed)
