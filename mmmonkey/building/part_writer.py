"""Merging the sorted runs into one part, or into as few parts as the page cache allows."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path

import numpy as np

from ..storage.checkpoint import Checkpoint
from ..storage.section_writer import SectionWriter
from ..storage.syncer import Syncer
from ..suffixes._part import key_levels, sign_words, suffix_bits
from ..suffixes.construction import final_columns
from ..suffixes.construction.row_filter import RowFilter
from ..suffixes.construction.run_merge import RunMerge, full_piece
from ..suffixes.construction.stretch import cut_near
from ..suffixes.construction.token_file import TokenFile
from ..support.spool import Scratch
from .budget import Budget
from .compact_writer import CompactWriter
from .part_sections import row_type, write_first_rows, write_stretch
from .progress import Progress
from .reused_parts import Earlier, FilteredPart, row_filter_for
from .run_maker import make_runs


def write_parts(
    writer: SectionWriter,
    corpus: TokenFile,
    earlier: Sequence[Earlier | FilteredPart],
    checkpoint: Checkpoint,
    budget: Budget,
    progress: Progress,
    spacing: int | None,
) -> int:
    """Write the parts and return their number. A sample `spacing` makes them compact."""
    compact = spacing is not None
    cuts, folder = _part_cuts(corpus, budget, compact), Path(writer.file.name).parent
    if not compact and len(cuts) == 2 and (sifting := row_filter_for(corpus, earlier, budget)):
        progress.stage("Filtering", sifting.rows)
        with _syncing(writer, progress) as advance, closing(Scratch(folder)) as scratch:
            _write_part(writer, 1, corpus, sifting, scratch, budget, advance)
        return 1
    runs = make_runs(corpus, earlier, cuts, checkpoint, budget, progress)
    budget.tidy()
    if len(finer := _part_cuts(corpus, budget, compact)) > len(cuts):
        cuts = finer  # other programs have taken memory meanwhile
    if compact:  # a run that an interrupted build left may cross a cut
        cuts = sorted({run.start for run in runs}.intersection(cuts))
    groups = [list(some) for _, some in groupby(runs, lambda run: bisect_right(cuts, run.start))]
    progress.stage("Merging", sum(run.size for run in runs))
    with _syncing(writer, progress) as advance:
        for number, group in enumerate(groups, 1):
            with closing(Scratch(folder)) as scratch:
                if spacing is None:
                    merge = RunMerge(corpus, group, budget.memory, budget.threads)
                    _write_part(writer, number, corpus, merge, scratch, budget, advance)
                else:
                    part = CompactWriter(corpus, group, spacing, scratch, budget)
                    part.write(writer, number, advance)
    return len(groups)


@contextmanager
def _syncing(writer: SectionWriter, progress: Progress) -> Iterator[Callable[[int], None]]:
    """Yield a callback that reports written rows and has them synced in the background."""
    with closing(Syncer(writer)) as syncer:

        def advance(rows: int) -> None:
            progress.advance(rows)
            syncer.nudge()

        yield advance
        syncer.check()


def _part_cuts(corpus: TokenFile, budget: Budget, compact: bool) -> list[int]:
    """Choose part boundaries so that a part's tokens, read at random, fit the page cache."""
    positions = int(corpus.document_starts[-1])
    parts = -(-positions * corpus.tokens.itemsize // budget.page_cache())
    evenly, starts = [positions * i // parts for i in range(1, parts)], corpus.document_starts
    if compact:  # a compact part cannot read the next part's text, so it holds whole documents
        inside = starts[starts.searchsorted(np.array(evenly, np.uint64))].tolist()
    else:
        inside = [cut_near(corpus.tokens, position) for position in evenly]
    return sorted({0, *inside, positions})


def _write_part(
    writer: SectionWriter,
    number: int,
    corpus: TokenFile,
    merge: RunMerge | RowFilter,
    scratch: Scratch,
    budget: Budget,
    advance: Callable[[int], None],
) -> None:
    rows, positions = merge.rows, merge.stop - merge.start
    write_stretch(writer, number, merge)
    shapes = {
        "suffixes": ("u1", (rows * suffix_bits(positions) + 7) // 8 + 8),
        "shared": ("u1", rows),
        "signed": ("u8", sign_words(rows)),
        "keys": ("u8", sum(key_levels(rows))),
    }
    firsts, samples = scratch.spool(np.int64), scratch.spool(np.int64)
    with writer.side_by_side(shapes, number) as (suffixes, lcp, signed, keys):
        for piece in merge.pieces(scratch, full_piece):
            for column, share in zip((suffixes, lcp, signed, keys), piece, strict=False):
                column.append(share)
            firsts.append(piece.firsts.reshape(-1))
            samples.append(piece.samples.reshape(-1))
            advance(len(piece.lcp))
        suffixes.append(np.zeros(8))
        signed.append(np.zeros(0 if rows % 64 else 2))  # the column always has a spare bit
        for some in final_columns.upper_keys(writer.read_back(keys.so_far()), rows):
            keys.append(some)

    plcp = final_columns.sampled_plcp(samples.mapped(), positions, budget.memory // 8)
    large = final_columns.large(writer.read_back(signed.so_far()))
    writer.add_pieces("floors", np.dtype(np.uint32), plcp, number)
    advance(0)
    writer.add_pieces("large", row_type(rows), large, number)
    advance(0)
    write_first_rows(writer, number, firsts.mapped(), corpus.symbols, rows)
    advance(0)
