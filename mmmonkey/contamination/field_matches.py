"""The exact matches of many fields of test items, which are found together for speed."""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..index import CorpusReader, Hit
from ..index.queries.matching_statistics import Passage, maximal_matches
from ..index.readers.positions import hits_at
from ..search.defaults import usual_width
from ..support.arrays import Array
from ..text.units import TextOrIds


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

    def in_item(self, field: int, tokens: int, characters: int) -> "Span":
        """Place a span of one field, which has so many tokens and characters before it."""
        start, end, text, count, sources, *places, _ = self
        first, last = (None if place is None else place + characters for place in places)
        return Span(start + tokens, end + tokens, text, count, [*sources], first, last, field)


class FieldMatches(NamedTuple):
    tokens: int
    longest: int
    has_unknown: bool
    spans: list[Span]


def field_matches(
    reader: CorpusReader, fields: list[TextOrIds], least: int, sources: int
) -> list[FieldMatches]:
    # Short answers such as "Yes" recur, and have the most hits.
    keys: list[Hashable] = [f if isinstance(f, (str, bytes)) else n for n, f in enumerate(fields)]
    distinct = dict(zip(keys, fields, strict=True))
    passage = Passage(reader, *distinct.values())
    starts, ends, longest = maximal_matches(passage, least)
    columns = passage.sizes.tolist(), longest.tolist(), passage.has_unknown
    found = [FieldMatches(*row, []) for row in zip(*columns, strict=True)]

    cuts = np.append(starts.searchsorted(passage.starts), len(starts))
    ranges, owners = list[tuple[int, int]](), list[tuple[int, int]]()
    for field in np.flatnonzero(np.diff(cuts)).tolist():
        own = slice(cuts[field], cuts[field + 1])
        ranges += _needed_spans(starts[own], ends[own])
        owners += [(field, int(passage.starts[field]))] * (len(ranges) - len(owners))
    matched = list(passage.stretches(ranges))
    blocks = [block for span in matched for block in span.found.spots(range(sources))]
    positions, lengths = np.hstack([np.empty((2, 0), np.int64), *blocks])
    hits = iter(hits_at(reader, positions, lengths, usual_width(reader)))
    for (start, end), (field, origin), (text, some, *places) in zip(
        ranges, owners, matched, strict=True
    ):
        first = list(islice(hits, min(some.total, sources)))
        found[field].spans.append(
            Span(start - origin, end - origin, text, some.total, first, places[0], places[1])
        )
    by_key = dict(zip(distinct, found, strict=True))
    return [by_key[key] for key in keys]


def _needed_spans(starts: Array, ends: Array) -> Iterator[tuple[int, int]]:
    """Yield the longest maximal match, and enough others to cover what they all cover."""
    i, longest = 0, int((ends - starts).argmax()) if len(ends) else 0
    while i < len(ends):
        yield int(starts[i]), int(ends[i])
        furthest = max(int(starts.searchsorted(ends[i], "right")) - 1, i + 1)
        i = longest if i < longest < furthest else furthest
