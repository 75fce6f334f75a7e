"""Checking files of test items against a corpus."""

from collections.abc import Iterable
from itertools import tee
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from ..errors import UsageError
from ..index import Index, contents_of
from ..index.caches import files_of
from ..index.places import places_of
from ..sources.options import ReadingOptions
from ..storage.guard import check_output
from ..support.checks import PathLike, as_path, as_paths, real_number, true_or_false
from ..support.keywords import shows_keywords
from ..wording import option
from .defaults import least_length
from .findings import FileSummary, Finding, Tally
from .items import Paths, TestFiles, TestItem
from .leaks import Leaks
from .overlap import Overlap, overlap
from .report import REPORT, write_findings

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
                option("fail_above") + f" takes a share from 0 and below 1, not {fail_above}."
            )
        self._contents, self._report, self._threshold = contents_of(index), report, fail_above
        if report:  # so that a mistake shows before the work is done
            check_output(report.path, REPORT, [*files_of(self._contents), *report.files])
        self._reported: list[Finding] = []
        self.min_length = least_length(self._contents, min_length)
        self._leaks = Leaks(self._contents, self.min_length)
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
        corpus = ", ".join(Path(name).name for name in self._contents.paths)
        title = f"{tests} in {corpus}: matches of {self.min_length:,} tokens or more"
        write_findings(self._contents, self._reported, path, title, files, self._leaks)

    def _finding(self, item: TestItem, row: Overlap) -> Finding:
        finding = Finding.of(item, row, self._leaks)
        if self.lists_documents:
            holders = self._leaks.documents_of(item.text) if finding.leaked else NO_DOCUMENTS
            finding = finding._replace(documents=places_of(self._contents, holders))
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
