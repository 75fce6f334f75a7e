"""The cleaned corpus as a new index."""

from codecs import iterdecode
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from ..building.options import build_options
from ..building.pipeline import Recipe, write_index
from ..building.reusing import Sifted
from ..building.symbols import Symbols
from ..errors import CollectionError, UsageError
from ..index import Contents
from ..index.streaming import Window
from ..support.failures import parsing
from ..text.batch import Batch
from ..text.documents import Record, record_batches, record_of, text_batches
from ..text.drafts import finished
from ..text.rules import Rules
from .output import Output


class Span(NamedTuple):
    """A document's text, or a piece of a long one's."""

    text: bytes
    source: str
    line: int
    metadata: bytes
    has_lines: bool  # its source is plain text, in which hits are given their own lines
    is_unfinished: bool


def check_editions(contents: Contents) -> None:
    if len({file.settings.edition for file, _ in contents.files()}) > 1:
        raise CollectionError(
            f"The files of {contents.name} have text rules of different ages; first bring them up"
            " to date as one file, with `mmmonkey build`."
        )


def is_cut_anew(contents: Contents) -> bool:
    """Whether text that has lost passages is made into tokens again, which may differ at a seam."""
    return contents.is_as_given and not contents.rules.traits.is_raw


def write_new_index(output: Output) -> None:
    """If only whole documents have gone, the rows that are left are in order already."""
    contents, remains = output.contents, output.remains
    files = [file for file, _ in contents.files()]
    recipe = Recipe(contents.rules, files[0].tokenizer(), build_options({"order": contents.order}))
    rest = output.target, output.budget, output.progress, output.sources
    if remains.tokens_cut and is_cut_anew(contents):
        write_index(_from_text(output), recipe, *rest)
        return
    sifted = []
    if not remains.tokens_cut:
        sieve = remains.sieve()
        sifted = [Sifted(*each, sieve) for each in zip(files, contents.file_offsets(), strict=True)]
    symbols = Symbols(contents.codec, contents.name, sifted)
    write_index(output.each(Window.batch), recipe, *rest, symbols)


def check_not_empty(documents: int) -> None:
    if not documents:
        raise UsageError("No document would be left, and an index cannot be empty.")


def _from_text(output: Output) -> Iterator[Batch]:
    def spans_in(window: Window) -> list[Span]:
        batch = window.batch()
        data, starts, ends, _ = batch.given or window.text()
        sources = batch.sources or [batch.source] * len(starts)
        with_lines = {
            sources[span] for span in set(batch.zeros.searchsorted(batch.breaks).tolist())
        }
        each = zip(starts, ends, sources, batch.lines.tolist(), batch.metadata, strict=True)
        return [
            Span(data[start:end].tobytes(), name, line, label, name in with_lines, batch.unfinished)
            for start, end, name, line, label in each
        ]

    rules, spans = output.contents.rules, chain.from_iterable(output.each(spans_in))
    with parsing(output.contents.name, "its original text"):
        for (source, has_lines, is_long), same in groupby(_wholes(spans), _kind):
            if is_long:
                for first, rest in same:
                    yield from _long_document(first, rest, rules)
            else:
                for batch in record_batches((_record(s, rules) for s, _ in same), rules, source):
                    yield batch._replace(counts_lines=has_lines)


def _wholes(spans: Iterator[Span]) -> Iterator[tuple[Span, Iterator[bytes]]]:
    """Each document's first span, and the text of the others, which must be read in its turn."""

    def after(span: Span) -> Iterator[bytes]:
        while span.is_unfinished:
            yield (span := next(spans)).text

    return ((span, after(span)) for span in spans)


def _kind(whole: tuple[Span, Iterator[bytes]]) -> tuple[str, bool, bool]:
    return whole[0].source, whole[0].has_lines, whole[0].is_unfinished


def _record(span: Span, rules: Rules) -> Record:
    return record_of(span.text.decode(), rules, "strict", span.source, span.line, span.metadata)


def _long_document(first: Span, rest: Iterable[bytes], rules: Rules) -> Iterator[Batch]:
    blocks = iterdecode(chain([first.text], rest), "utf-8")
    for batch in finished(text_batches(blocks, rules, first.source)):
        count = len(batch.starts)
        yield batch._replace(
            lines=np.full(count, first.line),
            metadata=[first.metadata] * count,
            counts_lines=first.has_lines,
        )
