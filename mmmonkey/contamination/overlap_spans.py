"""Measuring how much of each text occurs in the corpus."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, chain
from typing import Annotated, NamedTuple

import numpy as np

from ..index import CorpusReader, Hit, Index, reader_of
from ..index.queries.matching_statistics import Passage
from ..search.defaults import MinLength, least_length, usual_width
from ..support.arrays import Array
from ..support.dask_cluster import spread
from ..text.batch import BETWEEN_FIELDS, Item
from ..text.rules import Rules
from ..text.units import TextOrIds, bundles
from ..verbs.option import Option
from ..verbs.signature import checked

TASK_SIZE = 1 << 14  # characters or ids
STEP = 1 << 16  # tokens
NONE = np.empty(0, np.int64)


USUAL_SOURCES = 3


def _count_or_all(text: str) -> int | None:
    if text != "all" and not text.removeprefix("-").isdecimal():
        raise ValueError(f"{text!r} is neither a number nor all.")
    return None if text == "all" else int(text)


Sources = Annotated[
    int | None,
    Option(
        "The number of occurrences to show for each span.",
        "K|all",
        least=0,
        noun="number of sources",
        parse=_count_or_all,
        limit=1000,
    ),
]


class Span(NamedTuple):
    """A run of an item's tokens that also occurs in the corpus."""

    start: int  # counted in the item's tokens
    end: int
    text: str
    count: int  # type: ignore[assignment]
    sources: list[Hit]  # the first few occurrences
    char_start: int | None = None  # the offset of `text` in the item, if the index keeps originals
    char_end: int | None = None
    field: int = 0  # which of the item's fields it is in, from 0


class Overlap(NamedTuple):
    """How much of one item occurs in the corpus."""

    item: int  # counted from 0
    tokens: int
    covered: int  # tokens in a match of at least `min_length`, or in a shorter field matched whole
    share: float
    longest: int  # the longest match, of any length
    spans: list[Span]
    short: bool = False  # the item, or every field that matched, is under `min_length`
    unknown: bool = False  # it has text that the tokenizer cannot encode, which never matches


class OverlapSummary(NamedTuple):
    """The totals over the `Overlap` rows of many items."""

    items: int = 0
    touched: int = 0  # items with any span
    whole: int = 0  # items that spans cover from end to end
    tokens: int = 0
    covered: int = 0
    short: int = 0  # short items, which can match by chance and so are also counted apart
    short_touched: int = 0
    unknown: int = 0  # items with text that the tokenizer cannot encode

    @property
    def share(self) -> float:
        return self.covered / self.tokens if self.tokens else 0.0

    def including(self, row: Overlap) -> "OverlapSummary":
        touched = row.covered > 0
        more = OverlapSummary(
            items=1,
            touched=touched,
            whole=row.share == 1,
            tokens=row.tokens,
            covered=row.covered,
            short=row.short,
            short_touched=row.short and touched,
            unknown=row.unknown,
        )
        return OverlapSummary(*(a + b for a, b in zip(self, more, strict=True)))


class OverlapTask(NamedTuple):
    first: int
    items: list[TextOrIds]
    min_length: int
    sources: int


@checked
def overlap(
    index: Index,
    items: Iterable[TextOrIds],
    min_length: MinLength = None,
    *,
    sources: Sources = USUAL_SOURCES,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Overlap]:
    """Yield an `Overlap` for each item, in time proportional to the items' length.

    The spans are the maximal matches, except those that their neighbours cover. An item of fewer
    than `min_length` tokens matches only as a whole. `sources=None` lists every source.
    """
    reader = reader_of(index)
    least = least_length(reader, min_length)
    tasks = _tasks(bundles(items, TASK_SIZE), least, 2**62 if sources is None else sources)
    return chain.from_iterable(spread(_measure, reader, tasks, threads, scheduler))


def overlap_summary(rows: Iterable[Overlap]) -> OverlapSummary:
    return reduce(OverlapSummary.including, rows, OverlapSummary())


def _tasks(groups: Iterable[list[TextOrIds]], least: int, sources: int) -> Iterator[OverlapTask]:
    first = 0
    for items in groups:
        yield OverlapTask(first, items, least, sources)
        first += len(items)


def _measure(reader: CorpusReader, task: OverlapTask) -> list[Overlap]:
    return [
        _overlap(reader, number, item, task) for number, item in enumerate(task.items, task.first)
    ]


def _overlap(reader: CorpusReader, number: int, item: TextOrIds, task: OverlapTask) -> Overlap:
    spans: list[Span] = []
    tokens = longest = longest_field = 0
    unknown = False
    fields = zip(fields_of(item, reader.rules), _offsets(item), strict=True)
    for which, (field, offset) in enumerate(fields):
        passage = Passage(reader, field)
        least = min(task.min_length, passage.tokens)  # a shorter field must match as a whole
        starts, ends, longest_here = maximal_matches(passage, least)
        ranges = list(_needed_spans(starts, ends))
        for (start, end), stretch in zip(ranges, passage.stretches(ranges), strict=True):
            span = Span(
                start=tokens + start,
                end=tokens + end,
                text=stretch.text,
                count=stretch.found.total,
                sources=list(stretch.found.hits(range(task.sources), usual_width(reader))),
                char_start=None if stretch.char_start is None else offset + stretch.char_start,
                char_end=None if stretch.char_end is None else offset + stretch.char_end,
                field=which,
            )
            spans.append(span)
        tokens += passage.tokens
        unknown = unknown or passage.has_unknown
        longest, longest_field = max(longest, longest_here), max(longest_field, passage.tokens)
    covered = _covered(spans)
    short = 0 < (longest if spans else longest_field) < task.min_length
    return Overlap(
        number, tokens, covered, covered / max(tokens, 1), longest, spans, short, unknown
    )


def _covered(spans: list[Span]) -> int:
    """Count the tokens covered by spans that are in ascending order and may overlap."""
    covered = reached = 0
    for span in spans:
        covered += span.end - max(span.start, reached)
        reached = span.end
    return covered


def fields_of(item: TextOrIds, rules: Rules) -> list[TextOrIds]:
    """Return an item's fields. For a tokenizer, strip trailing blanks, which would hide a copy."""
    fields: Sequence[TextOrIds] = item.fields if isinstance(item, Item) else [item]
    if rules.traits.is_subword:
        fields = [field.rstrip() if isinstance(field, str) else field for field in fields]
    return list(map(rules.as_document, fields))


def _offsets(item: TextOrIds) -> list[int]:
    """Return the character offset at which each of the item's fields starts."""
    if not isinstance(item, Item):
        return [0]
    return list(accumulate((len(field + BETWEEN_FIELDS) for field in item.fields), initial=0))[:-1]


def maximal_matches(passage: Passage, least: int) -> tuple[Array, Array, int]:
    """Return the starts and ends of maximal matches >= `least`, and the longest match's length."""
    starts, ends, longest, done = [NONE], [NONE], 0, 0
    for lengths, _ in passage.matches(STEP):
        if (most := int(lengths.max(initial=0))) >= least:
            lasts = np.flatnonzero((lengths >= least) & (np.diff(lengths, append=0) <= 0))
            starts.append(done + lasts + 1 - lengths[lasts])
            ends.append(done + lasts + 1)
        longest, done = max(longest, most), done + len(lengths)
    if len(starts) == 1:
        return NONE, NONE, longest
    every_start = np.concatenate(starts)
    ended = np.diff(every_start, append=done) > 0  # drop those cut off by the end of a block
    return every_start[ended], np.concatenate(ends)[ended], longest


def _needed_spans(starts: Array, ends: Array) -> Iterator[tuple[int, int]]:
    """Yield the longest maximal match, and enough others to cover what they all cover."""
    i, longest = 0, int((ends - starts).argmax()) if len(ends) else 0
    while i < len(ends):
        yield int(starts[i]), int(ends[i])
        furthest = max(int(starts.searchsorted(ends[i], "right")) - 1, i + 1)
        i = longest if i < longest < furthest else furthest
