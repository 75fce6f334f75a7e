"""Reusing the suffix arrays of indexes that are among the inputs, instead of sorting again."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..errors import DamagedIndexError, Error
from ..storage.checkpoint import Checkpoint, RunRecord
from ..storage.index_file import IndexFile
from ..storage.schema import PART_SECTIONS
from ..suffixes._part import TOKEN_PADDING, Part
from ..suffixes.construction._reused_rows import count_saturated, kept_before, sorts_alike
from ..suffixes.construction.reused_rows import ROW_BYTES, Reusable, reused_rows
from ..suffixes.construction.row_filter import RowFilter
from ..suffixes.construction.run import row_width
from ..suffixes.construction.token_file import TokenFile
from ..support.arrays import Array
from ..support.threads import in_parallel
from .budget import Budget

NEEDED = ("stretch", "suffixes", "shared", "floors")
MOST_RUNS = 4096  # parts under 1/4096 of the corpus are quicker to sort again than to merge


class Earlier(NamedTuple):
    path: str
    position: int  # of its first token, in the new file


class FilteredPart(NamedTuple):
    """An index file from which only the documents marked in a bit vector are kept."""

    file: IndexFile
    position: int  # of its first token, in the bit vector
    sieve: Array  # the bit vector of kept positions, with ranks, as `RowReader` takes it

    @property
    def path(self) -> str:
        return self.file.path


def reuse_parts(
    corpus: TokenFile,
    earlier: Sequence[Earlier | FilteredPart],
    gaps: Sequence[tuple[int, int]],
    checkpoint: Checkpoint,
    budget: Budget,
) -> Iterator[int]:
    """Turn each reusable part inside an unsorted gap into a run, and yield the runs' lengths."""
    memory, shortest = budget.memory // budget.threads, len(corpus.tokens) // MOST_RUNS

    def fit_parts(index: Earlier | FilteredPart) -> list[tuple[Reusable, str]]:
        # Whatever is wrong with an index's rows, its tokens can still be sorted.
        with suppress(Error, ValueError):
            return [
                (some, index.path)
                for some in _parts(corpus, index, memory)
                if some.stop - some.start >= max(shortest, 1)
                and any(start <= some.start and some.stop <= stop for start, stop in gaps)
            ]
        return []

    def reuse(task: tuple[Reusable, str]) -> int:
        some, path = task
        span, threads = some.stop - some.start, max(budget.threads // len(parts), 1)
        sizes = some.rows * row_width(span), 4 * count_saturated(some.part)
        rows = reused_rows(some, corpus.tokens, memory, threads)
        checkpoint.add(RunRecord(some.start, some.stop, *sizes), _counted(rows, sizes[0], path))
        return span

    if not gaps:
        return iter(())
    parts = [some for fit in in_parallel(fit_parts, earlier, budget.threads) for some in fit]
    return in_parallel(reuse, parts, budget.threads)


def row_filter_for(
    corpus: TokenFile, earlier: Sequence[Earlier | FilteredPart], budget: Budget
) -> RowFilter | None:
    """Return a filter of the old suffix array if all rows come from one sound part, or None."""
    if len(earlier) != 1 or not isinstance(index := earlier[0], FilteredPart):
        return None
    if index.file.directory.version == 1 or len(index.file.arrays(scan=True)) != 2:
        return None  # a file of one part has two groups of sections: the part's, and the rest
    with suppress(Error, ValueError):
        [some] = _parts(corpus, index, budget.memory)
        sifting = RowFilter(corpus, some, budget.memory, budget.threads)
        return sifting if sifting.is_sound else None
    return None


def _counted(
    pieces: Iterator[tuple[Array, Array]], size: int, path: str
) -> Iterator[tuple[Array, Array]]:
    """Pass the pieces through, and raise unless their rows total `size` bytes.

    Filtering keeps as many rows as tokens, so a mismatch means that the rows were forged.
    """
    for piece in pieces:
        size -= piece[0].nbytes
        if size < 0:
            break
        yield piece
    if size:
        raise DamagedIndexError(path, "its rows do not fit its tokens")


def _parts(corpus: TokenFile, index: Earlier | FilteredPart, memory: int) -> Iterator[Reusable]:
    """Yield an index's reusable parts, or none if its tokens no longer sort in the same order."""
    file = index.file if isinstance(index, FilteredPart) else IndexFile(index.path)
    sections = file.arrays(scan=True)
    whole, settings, in_order = sections[0], file.settings, file.directory.version > 1
    old, documents = whole["tokens"], whole["document_starts"]
    # A group of equal rows has at most one from each document.
    if not in_order and 2 * ROW_BYTES * len(documents) > memory:
        return
    if isinstance(index, Earlier):
        tokens = corpus.tokens[index.position :]
        if 9 * settings.symbols > memory or not sorts_alike(old, tokens, settings.symbols):
            return
    # Checking pages is far quicker, and the caller has read many of them already.
    if isinstance(index, FilteredPart) and in_order:
        file.check_pages()
    else:
        file.check_sections([s for s in file.directory.sections if s.part and s.name in NEEDED], 1)
    file.check_coverage(positions := len(old) - TOKEN_PADDING)
    if old[positions - 1 :].any():
        raise ValueError("its last document does not end")
    for columns in (columns for number, columns in sections.items() if number):
        part = Part(old, documents, settings.order, *map(columns.__getitem__, PART_SECTIONS))
        start, stop = columns["stretch"].tolist()
        if not (old[start] and len(part) == np.count_nonzero(old[start:stop])):
            raise ValueError("its rows do not fit its tokens")
        first, last = index.position + start, index.position + stop
        if isinstance(index, Earlier):
            yield Reusable(part, first, last, len(part), in_order)
        else:
            start, stop = kept_before(index.sieve, first), kept_before(index.sieve, last)
            rows = int(np.count_nonzero(corpus.tokens[start:stop]))
            yield Reusable(part, start, stop, rows, in_order, index.sieve, first)
