"""The verb `overlap`, which reports on each test item or on each file of them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

from ..errors import ArgumentsError, UsageError
from ..index import Index
from ..index.readers.metadata_fields import column_name
from ..items import TestFiles, items_in
from ..messages import option
from ..sources.field_paths import take
from ..sources.options import ReadingOptions
from ..text.batch import Item
from ..text.units import TextOrIds
from ..verbs.answer import Answer, Blocks, Fields
from ..verbs.cells import Share
from ..verbs.option import Kind, Option
from ..verbs.signature import arguments_for, keywords_of
from ..verbs.verb import verb
from .audit import Auditor, audit
from .findings import Finding

COLUMNS = ["item", "line", "tokens", "covered", "share", "longest", "spans", "short", "unknown"]
COLUMNS += ["file", "fields", "leaked", "reason", "similarity", "closest"]
OF_A_FILE = ["file", "items", "touched", "whole", "leaked", "leaked_share"]
OF_A_FILE += ["tokens", "covered", "share", "short"]
PLACE = ("document", "source", "line", "metadata")


@verb("train.mmk tests/ --field question --keep id --html report.html", extends=audit)
def answer(
    index: Index,
    items: Annotated[
        Iterable[TextOrIds] | None, Option("The texts to check.", kind=Kind.TEXTS, only="server")
    ],
    keep: Annotated[
        Sequence[str],
        Option(
            "Also show this field of each item, such as id.",
            "PATH",
            str,
            several=True,
            only="command",
        ),
    ] = (),
    summary: Annotated[
        bool, Option("Give a row for each file, and none for the items.", only="command")
    ] = False,
    differences: Annotated[
        bool, Option("Also mark how each item differs from its closest passage.", only="server")
    ] = False,
    **options: Any,
) -> Answer:
    """Say which test items have leaked, exactly or with edits.

    A file is cut into items as the index's input was cut into documents, unless the options say
    otherwise.
    """
    of_items = {"only_matches"} if "html" in options else {"only_matches", "sources"}
    if summary and (ignored := (options.keys() & of_items) | ({"keep"} if keep else set())):
        raise ArgumentsError(
            f"{option(min(ignored))} cannot go with {option('summary', True)}, which lists no"
            " items."
        )
    is_unseen = summary and "html" not in options  # the sources take long to find
    arguments = arguments_for(audit, options | ({"sources": 0} if is_unseen else {}))
    if items is None:
        reading = {
            name: arguments.pop(name) for name in options if name in keywords_of(ReadingOptions)
        }
        tests = TestFiles(index, arguments.pop("files"), reading)
        auditor, files = Auditor(index, tests.items(), tests.paths, **arguments), tests.count
    else:
        auditor, files = Auditor(index, items_in(items), [], **arguments), 0
    rows = file_rows(auditor) if summary else _item_rows(auditor, keep, differences)
    return rows._replace(result=(auditor, files))


def kept_columns(keep: Sequence[str]) -> dict[str, str]:
    """Map column names to the paths of the items' own fields that are to be shown."""
    return {column_name(path, [*COLUMNS, "documents", "source"]): path for path in keep}


def _item_rows(auditor: Auditor, keep: Sequence[str], marks: bool) -> Answer:
    kept = kept_columns(keep)

    def rows() -> Iterator[Fields]:
        lacking, count = set(kept.values()), 0
        for finding in auditor.findings:
            count += 1
            own = {column: _own_field(finding, path) for column, path in kept.items()}
            lacking -= {kept[column] for column, values in own.items() if values}
            row = _row(finding) | ({"differences": finding.differences()} if marks else {})
            yield row | {c: v[0] if len(v) == 1 else v or None for c, v in own.items()}
        if lacking and count == auditor.tally.total.overlap.items:
            raise UsageError(f"No item has the field {min(lacking)!r} for {option('keep')}.")

    more = ["documents"] * auditor.lists_documents + ["differences"] * marks
    columns, tokens = [*COLUMNS, *more, *kept], COLUMNS.index("tokens")
    values = ([*row.values()] for row in rows())
    return Answer(columns, Blocks.of(columns, values, lambda row: 8 + row[tokens] // 16))


def file_rows(auditor: Auditor) -> Answer:
    """Audit any remaining items, and return a row for each file."""
    for _ in auditor.findings:
        pass
    rows = []
    for name, file in auditor.tally.files.items():
        row = file.overlap._asdict() | {"file": name, "share": file.overlap.share}
        row |= {"leaked": file.leaked, "leaked_share": file.leaked_share}
        rows.append({column: row[column] for column in OF_A_FILE})
    return Answer(OF_A_FILE, rows, cells={"share": Share, "leaked_share": Share})


def _row(finding: Finding) -> dict[str, Any]:
    spans = [
        span._asdict()
        | {"sources": [hit._asdict() for hit in span.sources], "field": finding.names[span.field]}
        for span in finding.overlap.spans
    ]
    closest = finding.overlap.closest
    row = finding.overlap._asdict() | {
        "line": finding.line,
        "spans": spans,
        "file": finding.file,
        "fields": finding.fields,
        "closest": closest and closest._asdict(),
    }
    row = {column: row[column] for column in COLUMNS}
    if finding.documents is not None:
        row["documents"] = [{key: getattr(hit, key) for key in PLACE} for hit in finding.documents]
    return row


def _own_field(finding: Finding, path: str) -> list[Any]:
    """Return an item's values for a field. A matched field is in its text, not its metadata."""
    texts = finding.text.fields if isinstance(finding.text, Item) else [finding.text]
    matched = [text for text, name in zip(texts, finding.names, strict=True) if name == path]
    if path in finding.metadata:
        return [finding.metadata[path]]
    return [text for text in matched if isinstance(text, str)] or take(finding.metadata, path)[0]
