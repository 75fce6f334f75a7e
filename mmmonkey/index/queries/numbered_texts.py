"""A batch of texts, cut into tokens once, in which any stretch can be looked for in the corpus."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...suffixes.alignment._aligner import LONGEST as LONGEST
from ...suffixes.alignment._aligner import Aligner
from ...support.arrays import Array, in_numbering, spread
from ...text.units import TextOrIds
from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import FileReader


def in_each_edition(reader: CorpusReader, texts: Sequence[TextOrIds]) -> Iterator["NumberedTexts"]:
    """Cut the texts for each group of the corpus's files whose rules are of one edition."""
    by_edition = sorted(reader.members, key=lambda file: file.rules)
    for _, files in groupby(by_edition, lambda file: file.rules):
        yield NumberedTexts(list(files), texts)


class Alignments(NamedTuple):
    """Pairs of a stretch and a passage. The tokens of all the pairs lie end to end."""

    edits: Array  # of each pair
    kept: Array  # a mask of the stretches' unchanged tokens
    copied: Array  # and of the passages'
    numbers: Array  # the passages' tokens


class NumberedTexts:
    """The texts' tokens lie end to end in `numbers`. A *stretch* is a row of a start and a stop.

    A *passage* is a row of a stretch's number, a position in the corpus, a length and the edits.
    """

    def __init__(self, files: list[FileReader], texts: Sequence[TextOrIds]) -> None:
        self.rules, numbered = files[0].rules, files[0].codec.numbered(texts)
        self.numbers, self.bounds, self.spellings, _ = numbered
        self._files = files
        self._tables = [file.codec.symbols_for(numbered) for file in files]

    def count(self, stretches: Array) -> Array:
        """Count each stretch's exact hits."""
        counts = np.zeros(len(stretches), np.int64)
        for _, aligner, own in self._aligners(stretches):
            counts += aligner.count(own)
        return counts

    def passages(self, stretches: Array, edits: Array | int = 0, *, closest: bool = False) -> Array:
        """Return the passages within so many edits of each stretch, apart from those that overlap.

        With `closest`, it may leave out any but the first of the closest. A passage of length 0
        says that the stretch could not be searched.
        """
        found = [np.empty((0, 4), np.int64)]
        for file, aligner, own in self._aligners(stretches):
            found.append(aligner.search(np.insert(own, 2, edits, axis=1), closest))
            found[-1][:, 1] += file.first_position
        return np.concatenate(found)

    def align(self, stretches: Array, positions: Array, lengths: Array) -> Alignments:
        """Align each stretch with the passage of so many tokens at a position."""
        sizes = stretches[:, 1] - stretches[:, 0]
        kept, copied = np.empty(sizes.sum(), bool), np.empty(lengths.sum(), bool)
        found = Alignments(np.empty_like(lengths), kept, copied, np.empty(len(copied), np.uint32))
        for number, (file, aligner, own) in enumerate(self._aligners(stretches)):
            if (here := _holds(file, positions)).any():
                pairs = np.column_stack([own, positions - file.first_position, lengths])[here]
                found.edits[here], kept, copied, symbols = aligner.align(pairs)
                found.kept[here.repeat(sizes)], found.copied[here.repeat(lengths)] = kept, copied
                found.numbers[here.repeat(lengths)] = self._numbers_of(number, symbols)
        return found

    def beside(self, edges: Array, width: int, step: int) -> Array:
        """Return a row of the corpus's tokens from each edge, leftward if `step` is -1."""
        rows = np.zeros((len(edges), width), np.uint32)
        for number, file in enumerate(self._files):
            if (here := _holds(file, edges)).any():
                symbols = file.windows.beside(edges[here] - file.first_position, width, step)
                rows[here] = self._numbers_of(number, symbols.T)
        return rows

    def _numbers_of(self, file: int, symbols: Array) -> Array:
        """Renumber a file's tokens. Those that the texts lack become 0."""
        order, known = self._sorted_tables[file]
        return np.asarray(order[in_numbering(symbols, known)])

    @cached_property
    def _sorted_tables(self) -> list[tuple[Array, Array]]:
        return [(table.argsort(kind="stable"), np.sort(table)) for table in self._tables]

    def _aligners(self, stretches: Array) -> Iterator[tuple[FileReader, Aligner, Array]]:
        """Yield an aligner for each file, with only these stretches, and where they lie in it."""
        if not len(stretches):
            return
        first, last = stretches[:, 0].min(), stretches[:, 1].max()
        sizes = stretches[:, 1] - stretches[:, 0]
        if sizes.sum() < last - first:
            numbers, stops = self.numbers[spread(stretches[:, 0], sizes)], sizes.cumsum()
            own = np.column_stack([stops - sizes, stops])
        else:
            numbers, own = self.numbers[first:last], np.ascontiguousarray(stretches - first)
        for file, table in zip(self._files, self._tables, strict=True):
            yield file, Aligner(file.lookup.parts, table[numbers]), own


def _holds(file: FileReader, positions: Array) -> Array:
    own = positions - file.first_position
    return np.asarray((own >= 0) & (own < len(file.lookup.tokens)))
