"""The rule for `--near`, which removes documents that share most 5-grams with one earlier one.

MinHash only groups the documents into candidate sets. Within each set, the join is exact.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from math import ceil, log

import numpy as np

from ...support.arrays import Array
from ...support.spool import Scratch
from ...support.threads import in_parallel, slices
from ..block import Block
from ..ledger import NO_CAUSE, Judged, Rule, changed
from ..record_source import RecordSource, Workspace
from ._jaccard import partners_of
from ._minhash import band_keys, flatten, link, shingles_of

MISSED = 0.0005  # the largest share of pairs right at the threshold that may be missed
MOST_BANDS, MOST_VALUES = 64, 200  # of a sketch
SLAB = 1 << 13  # documents whose keys are stored together, band by band
GROUP = 1 << 17  # shingles that are joined at once, unless one candidate set has more


def bands_for(share: float) -> tuple[int, int]:
    """Choose the numbers of bands and rows. Rows are maximized, to keep false candidates few."""
    for rows in range(16, 0, -1):
        bands = 1 if share == 1 else ceil(log(MISSED) / np.log1p(-max(share**rows, 1e-9)))
        if bands <= MOST_BANDS and bands * rows <= MOST_VALUES:
            return bands, rows
    return 1, 0  # at so low a threshold, every document is a candidate


class Near(Rule):
    """The near-duplicate rule. The first pass only stores band keys; `pairs` gives verdicts."""

    reason, compares = "near", True

    def __init__(self, share: float, space: Workspace) -> None:
        self._share, self._space = share, space
        self._bands, self._rows = bands_for(share)
        self._slabs, self._documents = space.scratch.spool(np.uint64), 0
        self._slab = np.zeros((self._bands, SLAB), np.uint64)

    def examine(self, block: Block) -> Array:
        shingles = shingles_of(*block.tokens.keys(np.arange(len(block))))
        return band_keys(*shingles, self._bands, self._rows)

    def causes(self, judged: Judged, evidence: Array) -> Array:
        evidence[~judged.is_kept] = 0
        while len(evidence):
            at = self._documents % SLAB
            some, evidence = evidence[: SLAB - at], evidence[SLAB - at :]
            self._slab[:, at : at + len(some)] = some.T
            self._documents += len(some)
            if self._documents % SLAB == 0:
                self._slabs.append(self._slab.ravel())
        return np.full(len(judged.block), NO_CAUSE)

    def pairs(self, corpora: Iterable[RecordSource], seen: int) -> Iterator[tuple[Array, Array]]:
        """Yield near-duplicates with the earlier documents they match. The first `seen` stay."""
        parents = self._suspects(seen)
        if not parents.any():
            return
        shingles, numbers, bounds = self._shingles(corpora, parents)

        def join(members: Array) -> tuple[Array, Array]:
            own, budget = numbers[members], self._space.budget
            with closing(Scratch(self._space.folder, budget.memory // 2 // budget.threads)) as room:
                sets = shingles, bounds[members], bounds[members + 1]
                partners = partners_of(*sets, int(own.searchsorted(seen)), self._share, room.zeros)
            return own[partners >= 0], own[partners[partners >= 0]]

        self._space.progress.stage("Comparing")
        groups = self._groups(parents, numbers, bounds)
        for pairs in in_parallel(join, groups, self._space.budget.threads):
            yield pairs
            self._space.progress.advance()

    def _suspects(self, seen: int) -> Array:
        """Return, for each candidate, 1 plus the first document of its set; 0 for the others."""
        scratch, count = self._space.scratch, self._documents
        if count % SLAB:
            self._slabs.append(self._slab.ravel())
        slabs = self._slabs.mapped().reshape(-1, self._bands, SLAB)
        parents = scratch.zeros(count + 1, np.int64)
        table = scratch.zeros(2 << (count * 3 // 2).bit_length(), np.uint64).reshape(-1, 2)
        for band in range(self._bands):
            table[:] = 0
            for slab, some in zip(slabs, slices(count, SLAB), strict=True):
                link(slab[band, : some.stop - some.start], some.start, table, parents)
            self._space.progress.advance()
        flatten(parents)
        if seen:  # sets with only `seen` documents do not matter
            matters = scratch.zeros(count + 1, bool)
            for some in slices(count - seen, SLAB):
                matters[parents[seen:][some]] = True
            for some in slices(seen, SLAB):
                parents[some] *= matters[parents[some]]
        return parents

    def _shingles(
        self, corpora: Iterable[RecordSource], parents: Array
    ) -> tuple[Array, Array, Array]:
        """Return the candidates' shingles end to end, their numbers, and their bounds."""

        def suspects() -> Iterator[tuple[Block, int, Array]]:
            first = 0
            for corpus in corpora:
                for block in corpus.each(lambda block: block, space, "Reading again"):
                    if first + len(block) > self._documents:
                        raise changed(corpus)
                    if len(own := np.flatnonzero(parents[first : first + len(block)])):
                        yield block, first, own
                    first += len(block)

        def of_suspects(task: tuple[Block, int, Array]) -> tuple[Array, Array, Array]:
            block, first, own = task
            return own + first, *shingles_of(*block.tokens.keys(own))

        space = self._space
        shingles, numbers, bounds = map(space.scratch.spool, (np.uint64, np.int64, np.int64))
        bounds.append(np.zeros(1))
        for own, keys, own_bounds in in_parallel(of_suspects, suspects(), space.budget.threads):
            bounds.append(own_bounds[1:] + shingles.size)
            shingles.append(keys)
            numbers.append(own)
        return shingles.mapped(), numbers.mapped(), bounds.mapped()

    def _groups(self, parents: Array, numbers: Array, bounds: Array) -> Iterator[Array]:
        """Yield groups of whole candidate sets, as ascending indexes into `numbers`."""
        count = len(numbers)
        order = self._space.scratch.zeros(count, np.int64)
        for some in slices(count, SLAB):
            order[some] = parents[numbers[some]] * count + np.arange(some.start, some.stop)
        order.sort()
        start = 0
        while start < count:
            members = order[start : start + SLAB] % count
            fitting = (bounds[members + 1] - bounds[members]).cumsum().searchsorted(GROUP)
            last = order[start + min(int(fitting), len(members) - 1)]
            stop = int(order.searchsorted((last // count + 1) * count))
            yield np.sort(order[start:stop] % count)
            start = stop
