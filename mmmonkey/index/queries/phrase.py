"""The exact phrase: a query whose hits are ranges of the suffix array."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice

import numpy as np

from ...support.arrays import Array
from ...support.hints import hint_at_pattern, may_be_pattern
from ...support.threads import slices
from ...text.units import TextOrIds
from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import FileReader
from ..readers.positions import documents_at
from ..readers.query_forms import forms_of
from ._sorted_rows import sorted_rows
from .hit_stream import PAGE, HitStream, past, shuffled
from .occurrences import HitBlock, Occurrences, Rows
from .query import Query

FilePosition = tuple[Occurrences, int]  # one of their positions


class Phrase(Query):
    """A query for one exact phrase, or for any of several."""

    def __init__(self, reader: CorpusReader, *texts: TextOrIds) -> None:
        super().__init__(reader)
        self.texts = texts

    def hits_in(self, file: FileReader, is_context: bool, threads: int | None) -> Occurrences:
        forms = (forms_of(file, text, closed=is_context) for text in self.texts)
        return Occurrences(file, [form for each in forms for form in each])

    def hits(self, is_context: bool = False, threads: int | None = None) -> "PhraseHits":
        for text in self.texts:
            self.reader.read_ahead_in_each_file(text)
        each = [self.hits_in(file, is_context, threads) for file in self.reader.members]
        return PhraseHits(self.reader, each)

    def hint_at(self, hits: HitStream) -> None:
        if any(map(may_be_pattern, self.texts)) and not hits.total:
            hint_at_pattern()


class PhraseHits(HitStream):
    """A phrase's hits. They are suffix array rows, so right and random order need no pass."""

    def __init__(self, reader: CorpusReader, in_each_file: list[Occurrences]) -> None:
        super().__init__(reader, in_each_file)
        self._each = in_each_file

    def positions(self, beside: Iterable[HitStream] = ()) -> Iterator[Array]:
        phrases = (other._each for other in beside if isinstance(other, PhraseHits))
        for some, *others in zip(self._each, *phrases, strict=True):
            if all(other.total for other in others):
                yield from (block + some.member.first_position for block in some.in_order())

    def whole_documents(self) -> Iterator[Array]:
        """Yield ascending blocks of the documents that consist of exactly one hit."""
        for positions, lengths in self.spots():
            documents, starts = documents_at(self.reader, positions)
            opens = positions == starts
            following = self.reader.windows.beside((positions + lengths)[opens], 1, 1)[0]
            yield documents[opens][following == 0]

    def _by_context(self, page: range, step: int) -> Iterator[HitBlock]:
        if step < 0:
            return super()._by_context(page, step)
        return _in_blocks(_by_right(self.reader, self._each, page))

    def _at_random(self, page: range, key: bytes) -> Iterator[HitBlock]:
        return _in_blocks(_drawn(self._each, page, key))


def _in_blocks(places: Iterator[FilePosition]) -> Iterator[HitBlock]:
    while together := list(islice(places, PAGE)):
        holders, at = zip(*together, strict=True)
        positions, lengths = np.array(at), np.empty(len(at), np.int64)
        for some in set(holders):
            here = np.array([holder is some for holder in holders])
            lengths[here] = some.lengths_at(positions[here])
            positions[here] += some.member.first_position
        yield HitBlock(positions, lengths)


def _by_right(
    reader: CorpusReader, found: list[Occurrences], page: range
) -> Iterator[FilePosition]:
    parts, depth = reader.suffix_array, reader.longest_document + 1
    owners = [(some, part) for some in found for part in range(len(some.member.lookup.parts))]
    for rows in _rows_of_forms(reader, found):
        starts, stops = map(list, zip(*rows, strict=True))
        total = sum(stops) - sum(starts)
        here = range(total)[page.start : page.stop]
        for some in slices(len(here), PAGE):
            for part, row in sorted_rows(
                parts, depth, starts, stops, here[some].start, len(here[some])
            ):
                owner, own_part = owners[part]
                yield owner, owner.member.position_of(own_part, row)
        page = past(page, total)


def _rows_of_forms(reader: CorpusReader, found: list[Occurrences]) -> list[list[Rows]]:
    """Return each form's range of rows in every part, with the forms in sorted order."""
    table: dict[tuple[int, ...], list[Rows]] = {}
    first = 0
    for some, numbers in zip(found, reader.tables, strict=True):
        for form, rows in zip(some.forms, some.rows, strict=True):
            symbols = tuple(form if numbers is None else numbers[form].tolist())
            everywhere = table.setdefault(symbols, [(0, 0)] * len(reader.part_sizes))
            everywhere[first : first + len(rows)] = rows
        first += len(some.member.lookup.parts)
    return [table[symbols] for symbols in sorted(table)]


def _drawn(found: list[Occurrences], page: range, key: bytes) -> Iterator[FilePosition]:
    parts = [(some, *part) for some in found for rows in some.rows for part in enumerate(rows)]
    before = list(accumulate((stop - start for _, _, (start, stop) in parts), initial=0))
    for number in page:
        drawn = shuffled(number, before[-1], key)
        which = bisect_right(before, drawn) - 1
        some, part, (start, _) = parts[which]
        yield some, some.member.position_of(part, start + drawn - before[which])
