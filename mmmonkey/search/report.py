"""An overlap report as one HTML page, with no script and nothing to fetch."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from ..index import Contents, Index, contents_of
from ..index.caches import files_of
from ..index.results import Hit
from ..storage.guard import Kind, check_output, opens_with
from ..storage.publishing import replacing
from ..support.checks import PathLike, as_path, as_paths
from ..support.escaping import escape
from ..text.batch import BETWEEN_FIELDS
from ..text.originals.placing import as_shown
from ..text.units import Codec, Query
from .overlap import Overlap, Span, fields_of, overlap_summary

OPENING = '<!doctype html>\n<html lang="en">\n<meta name="generator" content="mmmonkey">\n'
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
KEPT = "\t\n\u2028\u2029"  # controls that only lay out a page's text
CLIP = 160  # characters of a match, where it is shown again in its source
REPORT = Kind("an overlap report", (".html", ".htm"), opens_with(re.escape(OPENING.encode())))


def write_report(
    index: Index,
    items: Iterable[Query],
    rows: Iterable[Overlap],
    path: PathLike,
    title: str = "Overlap",
    *,
    sources: PathLike | Iterable[PathLike] = (),
) -> None:
    """Write the page for some items and the rows that `overlap` gave for them.

    It is no more readable than the index, or than the `sources` that the items were read from.
    """
    contents, target = contents_of(index), Path(as_path(path))
    inputs: list[PathLike] = [*files_of(contents), *as_paths(sources)]
    check_output(target, REPORT, inputs)
    pairs = sorted(zip(items, rows, strict=True), key=lambda pair: -pair[1].share)
    summary = overlap_summary(row for _, row in pairs)
    figures = [
        (f"{summary.share:.1%}", f"of {summary.tokens:,} tokens are in a match"),
        (f"{summary.touched:,}", f"of {summary.items:,} items have a match"),
        (f"{summary.whole:,}", "matched from end to end"),
    ]
    sections = [_item(contents, item, row) for item, row in pairs]
    page = [
        OPENING,
        '<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n',
        f"<title>{_text(title)}</title>\n<style>\n",
        files(__package__).joinpath("report.css").read_text("utf-8"),
        f"</style>\n<h1>{_text(title)}</h1>\n<ul class=figures>",
        *(f"<li><b>{figure}</b> {words}" for figure, words in figures),
        "</ul>\n",
        "<p class=hint>The most covered come first. Click a highlight for its sources.</p>\n",
        *sections[: summary.touched],
    ]
    if clean := sections[summary.touched :]:
        page += [
            f"<details><summary>Items with no match: {len(clean):,}</summary>",
            *clean,
            "</details>\n",
        ]
    with replacing(target, REPORT, inputs) as file:
        file.write("".join(page).encode())


def check_report_path(target: Path, sources: Iterable[PathLike]) -> None:
    """So that a mistake shows before the work is done."""
    check_output(target, REPORT, sources)


def _item(contents: Contents, item: Query, row: Overlap) -> str:
    return (
        f"<section><h2>Item {row.item:,} <meter value={row.share:.3f}></meter> <small>"
        f"{row.share:.0%} of {row.tokens:,} tokens; longest match {row.longest:,}</small></h2>"
        f"<p class=text dir=auto>{''.join(_highlighted(contents, item, row))}</p>"
        f"{''.join(_sources(row.item, span) for span in row.spans)}</section>\n"
    )


def _highlighted(contents: Contents, item: Query, row: Overlap) -> Iterator[str]:
    if contents.has_originals and isinstance(item, (str, bytes)):
        text = as_shown(item).rstrip()
        ranges = [(span.char_start or 0, span.char_end or 0) for span in row.spans]
    else:
        text, bounds = _as_tokens(contents.codec, item)
        ranges = [(bounds[span.start], bounds[span.end]) for span in row.spans]
    done = 0
    for span, (start, end) in zip(row.spans, ranges, strict=True):
        start = max(start, done)
        inside = text[start:end].rstrip() or text[start:end]
        yield _text(text[done:start])
        yield f'<a href="#{_anchor(row.item, span)}"><mark>{_text(inside)}</mark></a>'
        done = start + len(inside)
    yield _text(text[done:])


def _as_tokens(codec: Codec, item: Query) -> tuple[str, list[int]]:
    """The item as it is matched, with where each token starts and the last ends."""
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
    metadata = json.dumps(hit.metadata, ensure_ascii=False)[: 2 * CLIP] if hit.metadata else ""
    return (
        f"<p class=place><b>{_text(hit.source)}</b> line {hit.line:,}, document {hit.document:,}"
        f" <code>{_text(metadata)}</code></p>"
        f"<p class=text dir=auto>{_text(hit.left)}<mark>{_text(match)}</mark>{_text(hit.right)}</p>"
    )


def _anchor(item: int, span: Span) -> str:
    return f"item-{item}-{span.start}"


def _text(text: str) -> str:
    return html.escape(escape(text.replace("\r\n", "\n"), keep=KEPT))
