"""Checking files of test items against a corpus."""

from collections.abc import Iterable
from itertools import starmap
from pathlib import Path
from typing import Annotated, NamedTuple, Unpack

from ..copies.html_page import REPORT, Html
from ..errors import UsageError
from ..index import Index, reader_of
from ..index.readers.positions import places_of
from ..items import Paths, TestFiles, TestItem
from ..messages import option
from ..search.defaults import MinLength, least_length
from ..sources.options import ReadingOptions
from ..storage.output_guard import check_output
from ..support.argument_checks import PathLike, as_path, real_number
from ..support.arrays import Array
from ..verbs.option import Kind, Option, Scheduler, Threads
from ..verbs.signature import checked
from .findings import FileSummary, Finding, Tally
from .html_report import write_findings
from .judge import ANY_MATCH, Judge, Similarity
from .overlap_spans import USUAL_SOURCES, Overlap, Sources, overlaps
from .verdicts import Verdict


class Audit(NamedTuple):
    """The result of `audit`: the findings, with a summary for each file and one for all."""

    findings: list[Finding]
    files: dict[str, FileSummary]
    total: FileSummary
    failed: list[str]  # the files in which the share of leaked items is above the threshold


class Auditor:
    """Streams the `findings` of an audit. Its `tally` is final after the last one."""

    def __init__(
        self,
        index: Index,
        items: Iterable[TestItem],
        files: list[str],
        min_length: int | None,
        similarity: float | None,
        any_match: bool,
        sources: int | None,
        only_matches: bool,
        fail_above: float | None,
        html: PathLike | None,
        threads: int | None,
        scheduler: str | None,
    ) -> None:
        """`files` are where the items came from. The other arguments are those of `audit`."""
        if fail_above is not None and not 0 <= real_number("threshold", fail_above) < 1:
            raise UsageError(
                f"{option('fail_above')} takes a share of at least 0 and below 1, not {fail_above}."
            )
        self._reader, self._files, self.threshold = reader_of(index), files, fail_above
        self._report = None if html is None else Path(as_path(html))
        if self._report:  # so that a mistake shows before the work is done
            check_output(self._report, REPORT, [*self._reader.file_paths, *files])
        self._reported: list[tuple[Finding, Array]] = []  # with the documents of each
        self.min_length = least_length(self._reader, min_length)
        self.lists_documents = sources is None
        self.tally = Tally()
        lists = self.lists_documents or html is not None
        judge = Judge.of(self._reader, similarity, any_match, min_length, threads, lists)
        found = starmap(self._finding, overlaps(self._reader, items, judge, sources, scheduler))
        self.findings = (each for each in found if each.has_a_match or not only_matches)

    @property
    def failed(self) -> list[str]:
        most = 1 if self.threshold is None else self.threshold
        return [name for name, file in self.tally.files.items() if file.leaked_share > most]

    def finish(self) -> None:
        """Write the report, if one was asked for. Call this after the last finding."""
        if self._report is None:
            return
        path, files = self._report, self._files
        tests = Path(files[0]).name if len(files) == 1 else f"{len(self.tally.files):,} files"
        corpus = ", ".join(Path(name).name for name in self._reader.paths)
        write_findings(self._reader, self._reported, path, f"{tests} in {corpus}", files)

    def _finding(self, item: TestItem, verdict: Verdict, row: Overlap) -> Finding:
        finding = Finding.of(item, row)
        if self.lists_documents:
            finding = finding._replace(documents=places_of(self._reader, verdict.documents))
        self.tally.add(finding)
        if self._report:
            self._reported.append((finding, verdict.documents))
        return finding


@checked
def audit(
    index: Index,
    files: Annotated[
        Paths,
        Option(
            "A file or a folder of test items.",
            "FILE",
            Kind.PATH,
            several=True,
            only="command",
            argument=True,
        ),
    ],
    min_length: MinLength = None,
    *,
    similarity: Similarity = None,
    any_match: Annotated[bool, ANY_MATCH] = False,
    sources: Sources = USUAL_SOURCES,
    only_matches: Annotated[bool, Option("List only the items that have a match.")] = False,
    fail_above: Annotated[
        float | None,
        Option(
            "Exit with status 3 if a greater share of any file's items has leaked. 0 allows none.",
            "SHARE",
            only="command",
        ),
    ] = None,
    html: Html = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    **options: Unpack[ReadingOptions],
) -> Audit:
    """Check files or folders of test items for leaks, as the command `mmmonkey overlap` does.

    `sources=None` lists every source of each match.
    """
    tests = TestFiles(index, files, options)
    auditor = Auditor(
        index,
        tests.items(),
        tests.paths,
        min_length,
        similarity,
        any_match,
        sources,
        only_matches,
        fail_above,
        html,
        threads,
        scheduler,
    )
    findings = list(auditor.findings)
    auditor.finish()
    return Audit(findings, auditor.tally.files, auditor.tally.total, auditor.failed)
