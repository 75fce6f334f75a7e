"""Measuring how much of each text occurs in the corpus."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import accumulate, chain, islice, tee
from operator import length_hint
from typing import Annotated, NamedTuple

import numpy as np

from ..index import CorpusReader, Hit, Index, reader_of
from ..index.readers.positions import hits_at
from ..items import TestItem, TextOrFields, as_item, items_in
from ..search.defaults import MinLength, least_length, usual_width
from ..support.argument_checks import several
from ..support.dask_cluster import spread
from ..text.batch import BETWEEN_FIELDS, Item, in_groups
from ..text.units import TextOrIds
from ..verbs.option import Option
from ..verbs.signature import checked
from .any_match import fields_of
from .field_matches import FieldMatches, Span, field_matches
from .judge import ANY_MATCH, Judge, Similarity
from .verdicts import NO_DOCUMENTS, Verdict

TASK_SIZE = 1 << 16  # characters or ids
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
    similarity: float | None = None  # 1 less the edits for each token, to the closest passage
    closest: Hit | None = None  # that passage; or if none is near, the one behind the verdict
    leaked: bool = False
    reason: str | None = None  # why it has leaked, or why it cannot be judged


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
    items: list[tuple[int, TextOrIds, Verdict]]
    min_length: int
    sources: int


@checked
def overlap(
    index: Index,
    items: Iterable[TextOrFields],
    min_length: MinLength = None,
    *,
    similarity: Similarity = None,
    any_match: Annotated[bool, ANY_MATCH] = False,
    sources: Sources = USUAL_SOURCES,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Overlap]:
    """Yield an `Overlap` for each item of one test set, with its matches and whether it leaked.

    An item may be a list of its fields. The spans are the maximal matches, except those that their
    neighbours cover. A field of fewer than `min_length` tokens matches only as a whole.
    `sources=None` lists every source.
    """
    reader = reader_of(index)
    judge = Judge.of(reader, similarity, any_match, min_length, threads, lists_documents=False)
    numbered = items_in(map(as_item, several("texts", items)))
    return (row for _, _, row in overlaps(reader, numbered, judge, sources, scheduler))


def overlap_summary(rows: Iterable[Overlap]) -> OverlapSummary:
    return reduce(OverlapSummary.including, rows, OverlapSummary())


def overlaps(
    reader: CorpusReader,
    items: Iterable[TestItem],
    judge: Judge,
    sources: int | None,
    scheduler: str | None,
) -> Iterator[tuple[TestItem, Verdict, Overlap]]:
    judged, again = tee(judge.verdicts(reader, items, scheduler))
    each = ((item.number, item.text, v._replace(documents=NO_DOCUMENTS)) for item, v in again)
    least, most = least_length(reader, judge.min_length), 2**62 if sources is None else sources
    groups = in_groups(each, lambda item: length_hint(item[1]) + 1, TASK_SIZE)
    tasks = (OverlapTask(group, least, most) for group in groups)
    rows = chain.from_iterable(spread(_measure, reader, tasks, judge.threads, scheduler))
    return ((*pair, row) for row, pair in zip(rows, judged, strict=True))


def _measure(reader: CorpusReader, task: OverlapTask) -> list[Overlap]:
    fields = [fields_of(item, reader.rules) for _, item, _ in task.items]
    matches = iter(field_matches(reader, list(chain(*fields)), task.min_length, task.sources))
    places = np.array([verdict.closest for *_, verdict in task.items if verdict.closest], np.int64)
    hits = iter(hits_at(reader, places.flat[::2], places.flat[1::2], usual_width(reader)))
    return [
        _overlap(number, item, list(islice(matches, len(own))), task.min_length)._replace(
            similarity=verdict.similarity,
            closest=next(hits) if verdict.closest else None,
            leaked=verdict.leaked,
            reason=verdict.reason and verdict.reason.value,
        )
        for (number, item, verdict), own in zip(task.items, fields, strict=True)
    ]


def _overlap(number: int, item: TextOrIds, fields: list[FieldMatches], least: int) -> Overlap:
    spans, tokens = list[Span](), 0
    for which, (field, offset) in enumerate(zip(fields, _offsets(item), strict=True)):
        spans += (span.in_item(which, tokens, offset) for span in field.spans)
        tokens += field.tokens
    covered, longest = _covered(spans), max(field.longest for field in fields)
    short = 0 < (longest if spans else max(field.tokens for field in fields)) < least
    unknown = any(field.has_unknown for field in fields)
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


def _offsets(item: TextOrIds) -> list[int]:
    """Return the character offset at which each of the item's fields starts."""
    if not isinstance(item, Item):
        return [0]
    return list(accumulate((len(field + BETWEEN_FIELDS) for field in item.fields), initial=0))[:-1]
