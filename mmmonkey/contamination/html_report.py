"""An overlap report as one self-contained HTML page with no scripts."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from ..index import CorpusReader, Hit, Index, reader_of
from ..items import TestItem
from ..search.defaults import MinLength, least_length
from ..storage.atomic_replace import replacing
from ..storage.output_guard import FileKind, check_output, opens_with
from ..support.argument_checks import PathLike, as_path, as_paths
from ..support.arrays import Array
from ..support.control_characters import escape
from ..text.batch import BETWEEN_FIELDS
from ..text.originals.token_alignment import as_shown
from ..text.units import Codec, TextOrIds
from ..verbs.signature import checked
from .culprits import Culprits, culprits
from .findings import Finding, Tally
from .leaks import Leaks
from .overlap_spans import Overlap, Span, fields_of

OPENING = '<!doctype html>\n<html lang="en">\n<meta name="generator" content="mmmonkey">\n'
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
KEPT = "\t\n\u2028\u2029"  # control characters that only affect layout
CLIP = 160  # the most characters of a match to repeat in the display of its source
WORST = 10  # rows in the tables of sources and documents
REPORT = FileKind("an overlap report", (".html", ".htm"), opens_with(re.escape(OPENING.encode())))


@checked
def write_report(
    index: Index,
    items: Iterable[TextOrIds],
    rows: Iterable[Overlap],
    path: PathLike,
    title: str = "Overlap",
    *,
    sources: PathLike | Iterable[PathLike] = (),
    min_length: MinLength = None,
) -> None:
    """Write an HTML report on some items and the rows that `overlap` returned at `min_length`.

    The file gets no wider read permissions than the index, or than the `sources` that the items
    were read from.
    """
    reader, target, paths = reader_of(index), Path(as_path(path)), as_paths(sources)
    check_output(target, REPORT, [*reader.file_paths, *paths])
    pairs = list(zip(items, rows, strict=True))
    # If the rows were made with a smaller `min_length` than this one, their matches reveal it.
    lengths = (row.longest for _, row in pairs if row.spans and not row.short)
    leaks = Leaks(reader, min([least_length(reader, min_length), *lengths]))
    findings = [Finding.of(TestItem.of(row.item, item), row, leaks) for item, row in pairs]
    write_findings(reader, findings, target, title, paths, leaks)


def write_findings(
    reader: CorpusReader,
    findings: list[Finding],
    target: Path,
    title: str,
    sources: list[str],
    leaks: Leaks,
) -> None:
    tally = Tally(findings)
    summary, leaked = tally.total
    figures = [
        (f"{summary.share:.1%}", f"of {summary.tokens:,} tokens are in a match"),
        (f"{summary.touched:,}", f"of {summary.items:,} items have a match"),
        (f"{summary.whole:,}", "matched from end to end"),
    ]
    in_order = sorted(findings, key=lambda each: (not each.leaked, -each.overlap.share))
    sections = [_item(reader, finding) for finding in in_order]
    page = [
        OPENING,
        '<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n',
        f"<title>{_text(title)}</title>\n<style>\n",
        files(__package__).joinpath("html_report.css").read_text("utf-8"),
        f"</style>\n<h1>{_text(title)}</h1>\n",
        f'<p class="verdict leak" role=alert>⚠ Warning: {leaked:,} of {summary.items:,} items'
        " leaked into the corpus.</p>\n"
        if leaked
        else '<p class="verdict clear">✓ No item has leaked into the corpus.</p>\n',
        "<ul class=figures>",
        *(f"<li><b>{figure}</b> {words}" for figure, words in figures),
        "</ul>\n",
        _test_files(tally) if len(tally.files) > 1 else "",
        _culprits(culprits(reader, _holders(findings, leaks), WORST)) if leaked else "",
        "<h2>Items</h2>\n<p class=hint>Leaks come first, and the most covered among them."
        " Click a highlight for its sources.</p>\n",
        *sections[: summary.touched],
    ]
    if clean := sections[summary.touched :]:
        page += [
            f"<details><summary>Items with no match: {len(clean):,}</summary>",
            *clean,
            "</details>\n",
        ]
    with replacing(target, REPORT, [*reader.file_paths, *sources]) as file:
        file.write("".join(page).encode())


def _holders(findings: list[Finding], leaks: Leaks) -> Iterator[Array]:
    """Yield all the documents that contain each leaked item, not just those its spans list."""
    for finding in findings:
        if finding.documents:
            yield np.array([hit.document for hit in finding.documents])
        elif finding.leaked:
            yield leaks.documents_of(finding.text)


def _test_files(tally: Tally) -> str:
    rows = [
        (
            f"<span class=leak>⚠</span> {_text(name)}" if file.leaked else _text(name),
            *(f"{n:,}" for n in (file.overlap.items, file.overlap.touched, file.leaked)),
            *(f"{share:.1%}" for share in (file.leaked_share, file.overlap.share)),
        )
        for name, file in tally.files.items()
    ]
    heading = "File", "Items", "Matched", "Leaked", "Leaked share", "Tokens in a match"
    return "<h2>Test files</h2>\n" + _table(heading, rows)


def _culprits(worst: Culprits) -> str:
    def some_of(shown: int, total: int) -> str:
        return f" (the first {shown:,} of {total:,})" if shown < total else ""

    sources = [(_text(name), f"{items:,}", f"{count:,}") for name, items, count in worst.sources]
    documents = [(_place(hit), f"{items:,}") for hit, items in worst.documents]
    return (
        "<h2>Sources that leak most</h2>\n"
        + _table(
            ("Source" + some_of(len(sources), worst.all_sources), "Items", "Documents"), sources
        )
        + _table(("Document" + some_of(len(documents), worst.all_documents), "Items"), documents)
    )


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = "".join(f"<tr><td>{'<td>'.join(row)}\n" for row in rows)
    return f"<table><tr><th>{'<th>'.join(heading)}\n{body}</table>\n"


def _item(reader: CorpusReader, finding: Finding) -> str:
    row, kind, verdict = finding.overlap, "", ""
    if row.spans:
        kind, words = ("leak", "⚠ Leak") if finding.leaked else ("chance", "Short: may be chance")
        kind, verdict = f" class={kind}", f" <strong>{words}</strong>"
    fields = f"; in {', '.join(finding.fields)}" if finding.fields else ""
    place = f"<b>{_text(finding.file)}</b> line {finding.line:,}" if finding.file else ""
    return (
        f"<section{kind}><h2>Item {row.item:,}{verdict} <small>{row.share:.0%} of"
        f" {row.tokens:,} tokens; longest match {row.longest:,}{_text(fields)}</small></h2>"
        + (f"<p class=place>{place} {_metadata(finding.metadata)}</p>" if place else "")
        + f"<p class=text dir=auto>{''.join(_highlighted(reader, finding.text, row))}</p>"
        f"{''.join(_sources(row.item, span) for span in row.spans)}</section>\n"
    )


def _highlighted(reader: CorpusReader, item: TextOrIds, row: Overlap) -> Iterator[str]:
    if reader.has_originals and isinstance(item, (str, bytes)):
        text = as_shown(item).rstrip()
        ranges = [(span.char_start or 0, span.char_end or 0) for span in row.spans]
    else:
        text, bounds = _as_tokens(reader.codec, item)
        ranges = [(bounds[span.start], bounds[span.end]) for span in row.spans]
    done = 0
    for span, (start, end) in zip(row.spans, ranges, strict=True):
        start = max(start, done)
        inside = text[start:end].rstrip() or text[start:end]
        yield _text(text[done:start])
        yield f'<a href="#{_anchor(row.item, span)}"><mark>{_text(inside)}</mark></a>'
        done = start + len(inside)
    yield _text(text[done:])


def _as_tokens(codec: Codec, item: TextOrIds) -> tuple[str, list[int]]:
    """Return the item's text as it is matched, and the character bounds of its tokens."""
    text, bounds = "", []
    for field in fields_of(item, codec.rules):
        shown, starts = codec.layout(field)
        text += BETWEEN_FIELDS if text else ""
        bounds += (starts + len(text)).tolist()
        text += shown
    return text, [*bounds, len(text)]


def _sources(item: int, span: Span) -> str:
    times = "once" if span.count == 1 else f"{span.count:,} times"
    some = f"; here are the first {len(span.sources)}" if span.count > len(span.sources) else ""
    return (
        f"<aside id={_anchor(item, span)}><h3>These {span.end - span.start:,} tokens occur {times}"
        f"{some}</h3>"
        f"{''.join(map(_source, span.sources))}</aside>"
    )


def _source(hit: Hit) -> str:
    match = (
        hit.match
        if len(hit.match) <= CLIP
        else f"{hit.match[: CLIP // 2]} […] {hit.match[-CLIP // 2 :]}"
    )
    return (
        f"<p class=place>{_place(hit)}</p>"
        f"<p class=text dir=auto>{_text(hit.left)}<mark>{_text(match)}</mark>{_text(hit.right)}</p>"
    )


def _place(hit: Hit) -> str:
    return (
        f"<b>{_text(hit.source)}</b> line {hit.line:,}, document {hit.document:,}"
        f" {_metadata(hit.metadata)}"
    )


def _metadata(metadata: dict[str, Any]) -> str:
    text = json.dumps(metadata, ensure_ascii=False)[: 2 * CLIP] if metadata else ""
    return f"<code>{_text(text)}</code>"


def _anchor(item: int, span: Span) -> str:
    return f"item-{item}-{span.start}"


def _text(text: str) -> str:
    return html.escape(escape(text.replace("\r\n", "\n"), keep=KEPT))
