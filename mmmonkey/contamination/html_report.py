"""An overlap report, as a page."""

from collections.abc import Iterable
from pathlib import Path

from ..copies import html_page as page
from ..index import CorpusReader, Index, reader_of
from ..items import TextOrFields, as_item, items_in
from ..search.defaults import MinLength, least_length
from ..storage.output_guard import check_output
from ..support.argument_checks import PathLike, as_path, as_paths
from ..support.arrays import Array
from ..text.batch import BETWEEN_FIELDS
from ..text.originals.token_alignment import as_shown
from ..text.units import Codec, TextOrIds
from ..verbs.signature import checked
from .any_match import fields_of
from .culprits import Culprits, culprits
from .evidence import Reason, remarks_on_doubts
from .field_matches import Span
from .findings import Finding, Tally
from .judge import Judge, Similarity
from .overlap_spans import Overlap

WORST = 10  # rows in the tables of sources and documents


@checked
def write_report(
    index: Index,
    items: Iterable[TextOrFields],
    rows: Iterable[Overlap],
    path: PathLike,
    title: str = "Overlap",
    *,
    sources: PathLike | Iterable[PathLike] = (),
    min_length: MinLength = None,
    similarity: Similarity = None,
) -> None:
    """Write an HTML report on some items, and the rows that `overlap` gave with these options.

    The file gets no wider read permissions than the index, or than the `sources` that the items
    were read from.
    """
    reader, target, paths = reader_of(index), Path(as_path(path)), as_paths(sources)
    check_output(target, page.REPORT, [*reader.file_paths, *paths])
    pairs = list(zip(items_in(map(as_item, items)), rows, strict=True))
    # If the rows were made with a smaller `min_length` than this one, their matches reveal it.
    least = min((row.longest for _, row in pairs if row.spans and not row.short), default=2**62)
    length = least if least < least_length(reader, min_length) else min_length
    any_match = any(row.reason == Reason.MATCH for _, row in pairs)
    judge = Judge.of(reader, similarity, any_match, length, None)
    verdicts = (verdict for _, verdict in judge.verdicts(reader, (item for item, _ in pairs)))
    findings = [(Finding.of(*pair), v.documents) for pair, v in zip(pairs, verdicts, strict=True)]
    write_findings(reader, findings, target, title, paths)


def write_findings(
    reader: CorpusReader,
    judged: list[tuple[Finding, Array]],
    target: Path,
    title: str,
    sources: list[str],
) -> None:
    """Write a report on findings, each of which comes with the documents that it leaked into."""
    findings = sorted((finding for finding, _ in judged), key=_rank)
    tally = Tally(finding for finding, _ in judged)
    summary, leaked = tally.total
    figures = [
        (f"{summary.share:.1%}", f"of {summary.tokens:,} tokens are in a match"),
        (f"{summary.touched:,}", f"of {summary.items:,} items have a match"),
        (f"{summary.whole:,}", "matched from end to end"),
    ]
    holders = (documents for finding, documents in judged if finding.leaked)
    body = [
        f'<p class="verdict leak" role=alert>⚠ Warning: {leaked:,} of {summary.items:,} items'
        " leaked into the corpus.</p>\n"
        if leaked
        else '<p class="verdict clear">✓ No item has leaked into the corpus.</p>\n',
        *(f'<p class="verdict chance">{each}</p>\n' for each in remarks_on_doubts(tally.reasons)),
        page.figures(figures),
        _test_files(tally) if len(tally.files) > 1 else "",
        _culprits(culprits(reader, holders, WORST)) if leaked else "",
        "<h2>Items</h2>\n<p class=hint>Leaks come first, and the most covered among them."
        " Click a highlight for its sources.</p>\n",
        *(_item(reader, finding) for finding in findings if finding.has_a_match),
    ]
    if clean := [_item(reader, finding) for finding in findings if not finding.has_a_match]:
        body += [f"<details><summary>Items with no match: {len(clean):,}</summary>", *clean]
        body.append("</details>\n")
    page.write_page(target, title, body, [*reader.file_paths, *sources])


def _rank(finding: Finding) -> tuple[bool, float, float]:
    return not finding.leaked, -finding.overlap.share, -(finding.overlap.similarity or 0)


def _test_files(tally: Tally) -> str:
    rows = [
        (
            f"<span class=leak>⚠</span> {page.text(name)}" if file.leaked else page.text(name),
            *(f"{n:,}" for n in (file.overlap.items, file.overlap.touched, file.leaked)),
            *(f"{share:.1%}" for share in (file.leaked_share, file.overlap.share)),
        )
        for name, file in tally.files.items()
    ]
    heading = "File", "Items", "Matched", "Leaked", "Leaked share", "Tokens in a match"
    return "<h2>Test files</h2>\n" + page.table(heading, rows)


def _culprits(worst: Culprits) -> str:
    def some_of(shown: int, total: int) -> str:
        return f" (the first {shown:,} of {total:,})" if shown < total else ""

    sources = [
        (page.text(name), f"{items:,}", f"{count:,}") for name, items, count in worst.sources
    ]
    documents = [(page.place(hit), f"{items:,}") for hit, items in worst.documents]
    return (
        "<h2>Sources that leak most</h2>\n"
        + page.table(
            ("Source" + some_of(len(sources), worst.all_sources), "Items", "Documents"), sources
        )
        + page.table(
            ("Document" + some_of(len(documents), worst.all_documents), "Items"), documents
        )
    )


def _item(reader: CorpusReader, finding: Finding) -> str:
    row, kind, verdict = finding.overlap, "", ""
    if finding.has_a_match:
        words = f"Cannot be judged: {row.reason}" if row.reason else "A match, but no leak"
        kind, words = ("leak", f"⚠ Leak: {row.reason}") if finding.leaked else ("chance", words)
        kind, verdict = f" class={kind}", f" <strong>{words}</strong>"
    fields = f"; in {', '.join(finding.fields)}" if finding.fields else ""
    place = f"<b>{page.text(finding.file)}</b> line {finding.line:,}" if finding.file else ""
    is_plain = not (row.closest and not row.spans)  # or the comparison would show it again
    return (
        f"<section{kind}><h2>Item {row.item:,}{verdict} <small>{row.share:.0%} of"
        f" {row.tokens:,} tokens; longest match {row.longest:,}{page.text(fields)}</small></h2>"
        + (f"<p class=place>{place} {page.metadata(finding.metadata)}</p>" if place else "")
        + f"<p class=text dir=auto>{_highlighted(reader, finding.text, row)}</p>" * is_plain
        + f"{''.join(_sources(row.item, span) for span in row.spans)}{_comparison(finding)}"
        "</section>\n"
    )


def _comparison(finding: Finding) -> str:
    row, marked = finding.overlap, finding.differences()
    if not (marked and row.closest):
        return ""
    alike = "" if row.similarity is None else f", {row.similarity:.0%} similar"
    return page.side_by_side(["The item", f"{page.place(row.closest)}{alike}"], marked)


def _highlighted(reader: CorpusReader, item: TextOrIds, row: Overlap) -> str:
    if reader.has_originals and isinstance(item, (str, bytes)):
        text = as_shown(item).rstrip()
        ranges = [(span.char_start or 0, span.char_end or 0) for span in row.spans]
    else:
        text, bounds = _as_tokens(reader.codec, item)
        ranges = [(bounds[span.start], bounds[span.end]) for span in row.spans]
    links = zip(ranges, row.spans, strict=True)
    return page.linked(text, ((start, end, _anchor(row.item, s)) for (start, end), s in links))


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
        f"{''.join(map(page.in_context, span.sources))}</aside>"
    )


def _anchor(item: int, span: Span) -> str:
    return f"item-{item}-{span.start}"
