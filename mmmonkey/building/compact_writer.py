"""Writing the sections of the compact form."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import UsageError
from ..messages import option
from ..storage.schema import LINE_GAPS, SUCCESSORS
from ..storage.section_writer import SectionWriter
from ..suffixes._gap_sequence import GROUP, MOST_BITS
from ..suffixes._part import suffix_bits
from ..suffixes.compact._compact_part import sample_counts
from ..suffixes.compact._gap_encoder import encode
from ..suffixes.compact._successor_sort import Links, by_symbol, samples
from ..suffixes.compact.gap_codes import plan_codes
from ..suffixes.construction import final_columns
from ..suffixes.construction._column_filler import Filler
from ..suffixes.construction.run import Run
from ..suffixes.construction.run_merge import RunMerge
from ..suffixes.construction.token_file import TokenFile
from ..support.arrays import Array
from ..support.spool import Scratch, Spool
from ..support.threads import in_parallel, slices
from ..text.rules import Rules
from .budget import Budget
from .part_sections import write_first_rows, write_stretch

# This is half the coded range, as `write_line_gaps` may add as much again to a position.
MOST_POSITIONS = 1 << MOST_BITS - 1
SPACING, SPACING_OF_LETTERS = 7, 8  # log2 of the sampling interval, in positions
STEP = 1 << 15
# While it is sorted, a row takes this many times the memory of a full part's row.
SHARE_FOR_MERGE = 4
# The numbers in one coding task, and the bytes of memory that each number takes.
TASK, CODING_BYTES = 1 << 18, 24


def spacing_for(rules: Rules, positions: int) -> int:
    if positions > MOST_POSITIONS:
        raise UsageError(
            f"A compact file holds at most {MOST_POSITIONS:,} tokens; build several, as"
            f" {option('scheduler')} does."
        )
    return SPACING_OF_LETTERS if rules.traits.is_small else SPACING


class Linked(NamedTuple):
    """The data for a range of ranks. All fields but the first two alternate index and value."""

    places: Array  # this and `runs` are the result of `by_symbol` for the preceding tokens
    runs: Array
    positions: Array
    ranks: Array
    openings: Array  # the successors of the ends of documents
    firsts: Array


class CompactWriter:
    """A writer of one compact part. The part's runs must cover whole documents."""

    def __init__(
        self, corpus: TokenFile, runs: Sequence[Run], spacing: int, scratch: Scratch, budget: Budget
    ) -> None:
        self._corpus, self._spacing, self._scratch, self._budget = corpus, spacing, scratch, budget
        self._merge = merge = RunMerge(
            corpus, runs, budget.memory // SHARE_FOR_MERGE, budget.threads
        )
        self._span, self._ends = merge.stop - merge.start, merge.stop - merge.start - merge.rows
        first = int(corpus.document_starts.searchsorted(np.uint64(merge.start)))
        self._starts = corpus.document_starts[first : first + self._ends + 1].view(np.int64)

    def write(self, writer: SectionWriter, number: int, advance: Callable[[int], None]) -> None:
        merge, bits, at_once = self._merge, suffix_bits(self._span), self._budget.memory // 16
        linked, pieces = self._spooled(advance)
        write_stretch(writer, number, merge)
        writer.add("shape", np.array([merge.rows, self._spacing], np.uint64), number)
        firsts = write_first_rows(writer, number, linked.firsts, self._corpus.symbols, merge.rows)
        first_rows = writer.read_back(firsts)
        for name, pairs, count in zip(
            ("sampled_positions", "sampled_ranks"),
            (linked.positions, linked.ranks),
            sample_counts(self._span, self._spacing),
            strict=True,
        ):
            column = final_columns.placed(pairs, count, np.uint64, at_once // 8 * 8 + 8)
            writer.add_pieces(name, np.dtype(np.uint8), _packed(column, bits), number)
        spool = self._scratch.spool(np.int64)
        for some in final_columns.placed(linked.openings, self._ends, np.int64, at_once + 1):
            spool.append(some)
        openings, links = spool.mapped(), Links(linked.places, linked.runs, pieces, first_rows)

        def successors(start: int, stop: int) -> Array:
            if stop <= self._ends:
                return openings[start:stop]
            of_rows = links.successors(max(start - self._ends, 0), stop - self._ends)
            return np.append(openings[start:], of_rows) if start < self._ends else of_rows

        # Each task looks into every piece, so it should find a few hundred rows in each.
        fitting = self._budget.memory // 2 // self._budget.threads // CODING_BYTES
        task = min(max(TASK, 256 * len(pieces)), fitting)
        sequence = GapWriter(successors, self._span, bits, self._scratch)
        sequence.write(writer, SUCCESSORS, number, task, self._budget.threads, lambda: advance(0))

    def _spooled(self, advance: Callable[[int], None]) -> tuple[Linked, Array]:
        """Spool all the pieces end to end. Also return their offsets in `places` and `runs`."""
        spools = [self._scratch.spool(kind) for kind in ("u4", "u8", "i8", "i8", "i8", "i8")]
        pieces = [(0, 0)]

        def keep(piece: Linked) -> None:
            for spool, column in zip(spools, piece, strict=True):
                spool.append(column)
            pieces.append((spools[0].size, spools[1].size))

        for some in slices(self._ends, STEP):
            ends = self._starts[1:][some] - 1
            before = self._corpus.tokens[ends - 1].astype(np.uint32)
            keep(self._linked(some.start, ends - self._merge.start, before, ends[:0]))
        for piece in self._merge.pieces(self._scratch, self._piece):
            keep(piece)
            advance(len(piece.places))
        return Linked(*(spool.mapped() for spool in spools)), np.array(pieces, np.int64)

    def _piece(self, filler: Filler, count: int) -> Linked:
        rank = self._ends + filler.row
        return self._linked(rank, *filler.neighbours(count))

    def _linked(self, rank: int, positions: Array, before: Array, firsts: Array) -> Linked:
        opening = np.flatnonzero(before == 0)
        documents = self._starts.searchsorted(positions[opening] + self._merge.start)
        return Linked(
            *by_symbol(before, self._corpus.symbols.bit_length()),
            *samples(positions, rank, self._spacing),
            np.column_stack([(documents - 1) % self._ends, rank + opening]).ravel(),
            firsts.ravel(),
        )


def _packed(pieces: Iterable[Array], bits: int) -> Iterator[Array]:
    """Bit-pack the numbers. The length of each piece but the last must be a multiple of 8."""
    for piece in pieces:
        for some in slices(len(piece), STEP):
            each = np.unpackbits(piece[some, None].view(np.uint8), 1, bits, "little")
            yield np.packbits(each, bitorder="little")
    yield np.zeros(8)  # padding, as numbers are read eight bytes at a time


class GapWriter(NamedTuple):
    values: Callable[[int, int], Array]  # returns the values from a start index to a stop index
    size: int
    bits: int
    scratch: Scratch

    def write(
        self,
        writer: SectionWriter,
        names: tuple[str, str, str],
        part: int = 0,
        task: int = TASK,
        threads: int = 1,
        tick: Callable[[], None] = lambda: None,
    ) -> None:
        codes, groups = plan_codes(self.values, self.size, self.bits), self.scratch.spool(np.uint64)

        def encoded(some: slice) -> tuple[Array, Array]:
            return encode(self.values(some.start, some.stop), self.bits, codes.lengths, codes.words)

        def pieces() -> Iterator[Array]:
            offset, tasks = 0, slices(self.size, max(task // GROUP, 1) * GROUP)
            for data, pairs in in_parallel(encoded, tasks, threads):
                pairs[:, 1] += np.uint64(offset)
                groups.append(pairs.ravel())
                offset += len(data)
                tick()
                yield data
            yield np.zeros(8)

        writer.add_pieces(names[0], np.dtype(np.uint8), pieces(), part)
        groups.append(np.array([self.size]))
        writer.add_pieces(names[1], np.dtype(np.uint64), groups.drain(), part)
        writer.add(names[2], codes.tables, part)


def write_line_gaps(writer: SectionWriter, breaks: Spool, scratch: Scratch) -> None:
    """Write the line breaks as coded gaps.

    Several breaks may share a position, so each has its index added, to make them strictly
    increasing.
    """
    rising = scratch.spool(np.int64)
    for some in breaks.drain():
        rising.append(some.astype(np.int64) + np.arange(rising.size, rising.size + len(some)))
    values = rising.mapped()
    sequence = GapWriter(lambda start, stop: values[start:stop], len(values), MOST_BITS, scratch)
    sequence.write(writer, LINE_GAPS)
