"""The rows of `overlap`: for each item, and for each file."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..contamination.audit import Auditor
from ..contamination.findings import Finding
from ..errors import UsageError
from ..index.readers.metadata_fields import column_name
from ..messages import option
from ..sources.field_paths import take
from ..text.batch import Item
from .rows import Fields, Rows

COLUMNS = ["item", "line", "tokens", "covered", "share", "longest", "spans", "short", "unknown"]
COLUMNS += ["file", "fields", "leaked"]
OF_A_FILE = ["file", "items", "touched", "whole", "leaked", "leaked_share"]
OF_A_FILE += ["tokens", "covered", "share", "short"]
PLACE = ("document", "source", "line", "metadata")


def kept_columns(keep: Sequence[str]) -> dict[str, str]:
    """For some of the items' own fields: each one's column, and its path."""
    return {column_name(path, [*COLUMNS, "documents", "source"]): path for path in keep}


def item_rows(auditor: Auditor, keep: Sequence[str] = ()) -> Rows:
    kept = kept_columns(keep)

    def rows() -> Iterator[Fields]:
        lacking, count = set(kept.values()), 0
        for finding in auditor.findings:
            count += 1
            own = {column: _own_field(finding, path) for column, path in kept.items()}
            lacking -= {kept[column] for column, values in own.items() if values}
            yield _row(finding) | {c: v[0] if len(v) == 1 else v or None for c, v in own.items()}
        if lacking and count == auditor.tally.total.overlap.items:
            raise UsageError(f"No item has the field {min(lacking)!r} for " + option("keep") + ".")

    return Rows([*COLUMNS, *(["documents"] if auditor.lists_documents else []), *kept], rows())


def file_rows(auditor: Auditor) -> Rows:
    """Goes through whatever items are left."""
    for _ in auditor.findings:
        pass
    rows = []
    for name, file in auditor.tally.files.items():
        row = file.overlap._asdict() | {"file": name, "share": file.overlap.share}
        row |= {"leaked": file.leaked, "leaked_share": file.leaked_share}
        rows.append({column: row[column] for column in OF_A_FILE})
    return Rows(OF_A_FILE, rows)


def _row(finding: Finding) -> dict[str, Any]:
    spans = [
        span._asdict()
        | {"sources": [hit._asdict() for hit in span.sources], "field": finding.names[span.field]}
        for span in finding.overlap.spans
    ]
    row = {"item": finding.overlap.item, "line": finding.line} | finding.overlap._asdict()
    row |= {
        "spans": spans,
        "file": finding.file,
        "fields": finding.fields,
        "leaked": finding.leaked,
    }
    if finding.documents is not None:
        row["documents"] = [{key: getattr(hit, key) for key in PLACE} for hit in finding.documents]
    return row


def _own_field(finding: Finding, path: str) -> list[Any]:
    """One that was matched is no longer among the metadata."""
    texts = finding.text.fields if isinstance(finding.text, Item) else [finding.text]
    matched = [text for text, name in zip(texts, finding.names, strict=True) if name == path]
    if path in finding.metadata:
        return [finding.metadata[path]]
    return [text for text in matched if isinstance(text, str)] or take(finding.metadata, path)[0]
