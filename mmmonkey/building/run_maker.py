"""Covering the tokens with sorted runs, which are resumed, reused from an index, or new."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isqrt

from ..storage.checkpoint import Checkpoint, RunRecord
from ..suffixes.construction.run import Run
from ..suffixes.construction.run_sorter import USUAL_BYTES, RunSorter
from ..suffixes.construction.stretch import cut_near
from ..suffixes.construction.token_file import TokenFile
from ..support.threads import in_parallel
from .budget import Budget
from .progress import Progress
from .reused_parts import Earlier, FilteredPart, reuse_parts

# A short run sorts within the processor's cache, but each doubling of their number slows the merge.
SHORTEST, USUAL = 1 << 16, 1 << 20
GROWTH = 1 << 15  # past 32 usual runs, both length and number grow as the square root


def make_runs(
    corpus: TokenFile,
    earlier: Sequence[Earlier | FilteredPart],
    cuts: Sequence[int],
    checkpoint: Checkpoint,
    budget: Budget,
    progress: Progress,
) -> list[Run]:
    """Return all the runs in order. `cuts` span the whole corpus, and no new run crosses one."""
    progress.stage("Sorting", cuts[-1])
    progress.advance(sum(stop - start for start, stop in checkpoint.stretches()))
    for done in reuse_parts(corpus, earlier, list(_gaps(cuts, checkpoint)), checkpoint, budget):
        progress.advance(done)
    if gaps := list(_gaps(cuts, checkpoint)):
        sorter = RunSorter(corpus.tokens, corpus.symbols, budget.memory // budget.threads)

        def sort(stretch: tuple[int, int]) -> int:
            for run in sorter.runs(*stretch):
                record = RunRecord(run.start, run.stop, run.rows.nbytes, run.long_lcps.nbytes)
                checkpoint.add(record, [(run.rows, run.long_lcps)])
                del run
            return stretch[1] - stretch[0]

        for done in in_parallel(sort, _stretches(corpus, gaps, budget), budget.threads):
            progress.advance(done)
    return [Run(*fields) for fields in checkpoint.mapped()]


def _gaps(cuts: Sequence[int], checkpoint: Checkpoint) -> Iterator[tuple[int, int]]:
    """Yield the ranges of positions that are still unsorted, split at `cuts`."""
    covered = [(0, 0), *checkpoint.stretches(), (cuts[-1], cuts[-1])]
    for (_, start), (stop, _) in pairwise(covered):
        if start < stop:
            inside = cuts[bisect_right(cuts, start) : bisect_right(cuts, stop - 1)]
            yield from pairwise([start, *inside, stop])


def _stretches(
    corpus: TokenFile, gaps: list[tuple[int, int]], budget: Budget
) -> Iterator[tuple[int, int]]:
    """Split the gaps into ranges of about equal length, so that the threads finish together."""
    total, threads = sum(stop - start for start, stop in gaps), budget.threads
    best = max(USUAL, isqrt(GROWTH * total), 4 * corpus.symbols)
    longest = max(min(best, budget.memory // threads // USUAL_BYTES), 4)
    rounds = -(-total // (longest * threads))
    length = max(-(-total // (rounds * threads)), min(SHORTEST, longest))
    for start, stop in gaps:
        count = -(-(stop - start) // length)
        evenly = (start + (stop - start) * i // count for i in range(1, count))
        cuts = {min(cut_near(corpus.tokens, position, length // 64), stop) for position in evenly}
        yield from pairwise(sorted({start, *cuts, stop}))
