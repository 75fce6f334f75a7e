"""A phrase with some edits, for misspellings, scanning errors and misquotations."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import merge
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...errors import UsageError
from ...messages import option
from ...suffixes.alignment._aligner import LONGEST, Aligner
from ...support.arrays import Array, Symbols
from ...text.units import TextOrIds
from ...verbs.cells import some
from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import FileReader
from ..readers.positions import by_member
from .hit_stream import Scoring
from .occurrences import STEP, HitBlock
from .query import Query


class NearHit(NamedTuple):
    """A `Hit` of a query with `edits`, and the number of edits that it takes."""

    document: int
    source: str
    line: int
    start: int
    left: str
    match: str
    right: str
    metadata: dict[str, Any]
    char_start: int | None
    char_end: int | None
    edits: int


class NearPhrase(Query):
    """The passages within some edits of a phrase. Of those that overlap, the closest is a hit."""

    def __init__(self, reader: CorpusReader, text: TextOrIds, edits: int) -> None:
        super().__init__(reader)
        self._text, self._edits = text, edits
        self.scoring = Scoring(NearHit, self._edits_of)

    def hits_in(self, file: FileReader, is_context: bool, threads: int | None) -> "NearHits":
        return NearHits(file, self._forms(file), self._edits)

    def _forms(self, file: FileReader) -> list[Symbols]:
        codec, text = file.codec, self._text
        forms = codec.forms(text)
        if isinstance(text, str) and codec.texts_to_find([text])[0] is not None:
            forms.append(codec.encode(f" {text}"))  # a word has other ids after a space
        if (longest := max(map(len, forms))) > LONGEST:
            raise UsageError(f"A query with edits can have {LONGEST:,} tokens, not {longest:,}.")
        if longest <= self._edits:
            advice = "" if file.rules.traits.is_small else " For spelling, use an index of letters."
            raise UsageError(
                f"{option('edits', self._edits)} would match anything, since an edit changes a"
                f" whole token and the query has {some(longest, 'token')}.{advice}"
            )
        return [form for form in forms if len(form) > self._edits]

    def _edits_of(self, block: HitBlock) -> Array:
        order, edits = block.positions.argsort(), np.empty(len(block.positions), np.int64)
        for file, here, starts in by_member(self.reader, block.positions[order]):
            pairs = np.column_stack([0 * starts, 0 * starts, starts, block.lengths[order[here]]])
            each = [
                Aligner(file.lookup.parts, form).align(np.add(pairs, [0, len(form), 0, 0]))[0]
                for form in self._forms(file)
            ]
            edits[order[here]] = np.min(each, axis=0)
        return edits


class NearHits:
    """The hits in one file. If they are few, they are kept, so that one search serves all."""

    def __init__(self, member: FileReader, forms: list[Symbols], edits: int) -> None:
        self.member, self._forms, self._edits = member, forms, edits
        self._kept: list[HitBlock] | None = None

    @cached_property
    def total(self) -> int:
        blocks = self.spots()
        first = list(islice(blocks, 2))
        if len(first) < 2:
            self._kept = first
        return sum(len(block.positions) for each in (first, blocks) for block in each)

    def spots(self, most: int | None = None) -> Iterator[HitBlock]:
        if self._kept is not None:
            return iter(self._kept)
        each = list(map(self._tables, self._forms))
        tables = each[0] if len(each) == 1 else _closest_of(each)
        return (HitBlock(*table.T[:2].copy()) for table in tables if len(table))

    def _tables(self, form: Symbols) -> Iterator[Array]:
        """Yield tables of the start, the length and the edits of one form's passages."""
        for table in Aligner(self.member.lookup.parts, form).passages(self._edits, STEP):
            if not table[:, 2].all():
                raise UsageError(
                    f"Too much of {self.member.file.path} is nearly within"
                    f" {some(self._edits, 'edit')} of the query to search it all; allow fewer."
                )
            yield table[:, 1:]


def _closest_of(each: list[Iterator[Array]]) -> Iterator[Array]:
    rows = _apart(merge(*((row for table in one for row in table.tolist()) for one in each)))
    while together := list(islice(rows, STEP)):
        yield np.array(together)


def _apart(rows: Iterable[list[int]]) -> Iterator[list[int]]:
    held: list[int] = []
    for row in rows:
        if held and row[0] >= held[0] + held[1]:
            yield held
        elif held and row[2] >= held[2]:
            continue
        held = row
    if held:
        yield held
