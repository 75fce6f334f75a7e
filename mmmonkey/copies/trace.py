"""The verb `trace`, which ranks the documents that a text may have come from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from ..index import Hit, Index, reader_of
from ..items import TestFiles, items_in
from ..search.defaults import LONGEST, usual_width
from ..storage.output_guard import check_output
from ..support.argument_checks import as_path
from ..support.table import Table
from ..support.threads import in_parallel, thread_count
from ..text.originals.token_alignment import as_written
from ..text.units import TextOrIds
from ..verbs.answer import Answer, Fields
from ..verbs.cells import clip, metadata_cell
from ..verbs.option import MOST_ROWS, Kind, Option, Threads
from ..verbs.signature import checked
from ..verbs.verb import AS_WORDS, verb
from . import html_page as page
from .bm25 import bm25
from .rare_spans import rare_spans

OF_WORDS, OF_LETTERS = 5, 20  # the shortest span
PLACES = 10  # of each span
CONTEXT = 8  # times the usual width of a hit, which is what its relevance is judged by


class TracedSpan(NamedTuple):
    """A run of a text's tokens, and one place where a source has it."""

    start: int  # counted in the text's tokens
    end: int
    text: str
    count: int  # type: ignore[assignment]  # in the whole corpus
    char_start: int | None  # in the text, unless it is ids
    char_end: int | None
    hit: Hit


class Traced(NamedTuple):
    """A document that has some of a text's rarest spans."""

    relevance: float  # Okapi BM25, among the documents that were found
    document: int
    source: str
    line: int
    metadata: dict[str, Any]
    spans: list[TracedSpan]  # in the order of the text


@checked
def trace(
    index: Index,
    text: TextOrIds,
    top: Annotated[
        int | None, Option("The number of sources for each text.", "K", least=1, limit=MOST_ROWS)
    ] = 10,
    *,
    min_length: Annotated[
        int | None,
        Option(
            "The shortest span, in tokens.",
            "L",
            usual=f"{OF_WORDS}; {OF_LETTERS} letters or bytes",
            least=1,
            most=LONGEST,
            noun="length",
        ),
    ] = None,
) -> Table[Traced]:
    """Find the rarest long spans of a text that the corpus has, and rank their documents."""
    reader = reader_of(index)
    least = min_length or (OF_LETTERS if reader.rules.traits.is_small else OF_WORDS)
    spans, contexts = defaultdict[int, list[TracedSpan]](list), defaultdict[int, list[str]](list)
    for start, end, (shown, found, first, last) in rare_spans(reader, text, least):
        width, seen = usual_width(reader), set()
        each = (found.hits(range(PLACES), size) for size in (width, CONTEXT * width))
        for hit, wide in zip(*each, strict=True):
            if hit.document not in seen:
                seen.add(hit.document)
                span = TracedSpan(start, end, shown, found.total, first, last, hit)
                spans[hit.document].append(span)
                contexts[hit.document] += wide.left, wide.match, wide.right
    scores = bm25(as_written(text), map(" ".join, contexts.values()))
    rows = map(_source, scores, spans.values())
    return Table(sorted(rows, key=lambda row: (-row[0], row[1]))[:top], reader.file_paths)


@verb("train.mmk answer.txt --html sources.html", extends=trace, stand_in=AS_WORDS)
def answer(
    index: Index,
    texts: Annotated[
        Iterable[TextOrIds], Option("The text to trace.", "FILE", Kind.TEXTS, argument=True)
    ],
    html: page.Html = None,
    threads: Threads = None,
    **options: Any,
) -> Answer:
    """Rank the documents that a text's rarest passages come from.

    A file is cut into texts as the index's input was cut into documents, unless the options say
    otherwise.
    """
    paths = [*index.reader.file_paths, *(texts.paths if isinstance(texts, TestFiles) else ())]
    if html is not None:  # so that a mistake shows before the work is done
        check_output(Path(as_path(html)), page.REPORT, paths)
    items = texts.items() if isinstance(texts, TestFiles) else items_in(texts)
    traced: Iterable[tuple[TextOrIds, list[Traced]]] = in_parallel(
        lambda item: (item.text, trace(index, item.text, **options)),
        items,
        thread_count(threads),
    )
    if html is not None:
        traced = list(traced)
        page.write_page(Path(as_path(html)), "Sources", _report(traced), paths)
    rows = (
        (
            item,
            *source[:-1],
            [span._asdict() | {"hit": span.hit._asdict()} for span in source.spans],
        )
        for item, (_, sources) in enumerate(traced)
        for source in sources
    )
    cells = {"relevance": "{:.1f}".format, "metadata": metadata_cell, "spans": _longest_span}
    return Answer.of(["item", *Traced._fields], rows, cells=cells)


def _source(relevance: float, spans: list[TracedSpan]) -> Traced:
    hit = max(spans, key=lambda span: span.end - span.start).hit
    return Traced(relevance, hit.document, hit.source, hit.line, hit.metadata, spans)


def _longest_span(spans: list[Fields]) -> str:
    longest = max(spans, key=lambda span: span["end"] - span["start"])
    return clip(longest["text"], 50) + f" (and {len(spans) - 1} more)" * (len(spans) > 1)


def _report(traced: Iterable[tuple[TextOrIds, list[Traced]]]) -> Iterator[str]:
    for item, (text, sources) in enumerate(traced):
        ranks: dict[tuple[int, int], int] = {}  # of each span's best source
        for rank, source in enumerate(sources):
            for span in source.spans:
                ranks.setdefault((span.char_start or 0, span.char_end or 0), rank)
        links = ((a, b, f"source-{item}-{rank}") for (a, b), rank in sorted(ranks.items()) if b)
        yield f"<h2>Text {item:,}</h2>\n"
        yield f"<p class='text chance' dir=auto>{page.linked(as_written(text), links)}</p>\n"
        if not sources:
            yield "<p class=hint>The corpus has no long span of it.</p>\n"
        for rank, source in enumerate(sources):
            yield (
                f"<section class=chance id=source-{item}-{rank}><h3>Source {rank + 1}"
                f" <small>relevance {source.relevance:.1f}</small></h3>"
                f"{''.join(page.in_context(span.hit) for span in source.spans)}</section>\n"
            )
