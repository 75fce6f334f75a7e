"""What the models need to know of the whole corpus, worked out once."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Array
from ..index import Contents
from ..kernel.census import ENTRY_FIELDS, Census
from ..kernel.tree import Tree, document_positions
from ..statistics.entropy import entropy_rows
from ..statistics.ngrams import SMALLEST_TASK, TASKS
from ..storage.sidefile import side_arrays
from ..storage.writing import Writer
from ..threads import in_parallel, slices

WORTH_KEEPING = 2_000_000  # tokens; for fewer, the work takes a moment and leaves no file
STEP = 1 << 20
COUNT, TOTAL, KINDS = 2, 3, 4  # an entry's fields

_known: WeakKeyDictionary[Contents, dict[str, dict[str, Array]]] = WeakKeyDictionary()


class Statistics(NamedTuple):
    entries: Array  # as kernel/census.pxd lays them out
    histogram: Array  # of Kneser-Ney's counts: the n-grams with 0, 1, ... 5 or more, for each n
    entropy: float


def plain_tree(contents: Contents) -> Tree:
    return Tree(contents.whole.lookup, contents.documents)


def anchored_tree(contents: Contents, threads: int, *, scan: bool = False) -> Tree:
    """A tree that knows where documents start."""
    parts = contents.whole.scan

    def fill(writer: Writer) -> None:
        counts = np.zeros(len(parts) + 1, np.uint64)

        def pieces() -> Iterator[Array]:
            tasks = [
                (part, rows.start, rows.stop)
                for part, size in enumerate(contents.part_sizes)
                for rows in slices(size, STEP)
            ]
            found = in_parallel(lambda task: document_positions(parts, *task), tasks, threads)
            for (part, _, _), positions in zip(tasks, found, strict=True):
                counts[part + 1] += len(positions)
                yield positions

        writer.add_pieces("openings", np.dtype(np.uint32), pieces())
        writer.add("opening_bounds", counts.cumsum())

    arrays = _kept(contents, "starts", fill)
    openings = [arrays["openings"][a:b] for a, b in pairwise(arrays["opening_bounds"])]
    if not any(map(len, openings)):
        raise ValueError("no row starts a document")
    return Tree(parts if scan else contents.whole.lookup, contents.documents, openings)


def statistics_of(contents: Contents, name: str, order: int, threads: int) -> Statistics:
    """For the model named "kneser-ney" or "fallback"."""

    def fill(writer: Writer) -> None:
        histogram = np.zeros((order + 2, 6), np.int64)
        entries = _entries(contents, order, name == "kneser-ney", histogram, threads)
        writer.add_pieces("entries", np.dtype(np.uint64), entries)
        writer.add("histogram", histogram.view(np.uint64))
        [(row, _)] = entropy_rows(contents, order, order, threads)
        writer.add("entropy", np.array([row.conditional]).view(np.uint64))

    arrays = _kept(contents, f"{name}-{order}", fill)
    return Statistics(
        arrays["entries"].view(np.int64).reshape(-1, ENTRY_FIELDS),
        arrays["histogram"].view(np.int64).reshape(order + 2, 6),
        float(arrays["entropy"].view(np.float64)[0]),
    )


def _entries(
    contents: Contents, order: int, kneser_ney: bool, histogram: Array, threads: int
) -> Iterator[Array]:
    tree = anchored_tree(contents, threads, scan=True)
    cuts = contents.symbol_cuts(min(contents.tokens // SMALLEST_TASK + 1, TASKS))
    ranges, closers = list(pairwise([1, *cuts, tree.symbols + 1])), 0

    def survey(task: tuple[bool, int, int]) -> Census:
        return Census(tree, order, kneser_ney, *task)

    for anchored in False, True:
        root = np.zeros(ENTRY_FIELDS, np.int64)
        for census in in_parallel(survey, [(anchored, *some) for some in ranges], threads):
            entries = census.entries
            yield entries[:-1]
            root[0] = entries[-1, 0]
            root[TOTAL:] += entries[-1, TOTAL:]
            histogram += census.histogram
            closers += census.closers
        # The end of a document, taken alone, is an n-gram with no rows.
        root[COUNT] = ends = max(closers if kneser_ney and order > 1 else contents.documents, 1)
        if not anchored:
            root[TOTAL] += ends
            root[KINDS + min(ends, 3) - 1] += 1
            histogram[1, min(ends, 5)] += 1
        yield root


def _kept(contents: Contents, name: str, fill: Callable[[Writer], None]) -> dict[str, Array]:
    known = _known.setdefault(contents, {})
    if name not in known:
        others = len(contents.members) - 1
        beside = Path(contents.members[0].location) if contents.tokens >= WORTH_KEEPING else None
        label = f"and-{others}-more.{name}" if others else name
        known[name] = side_arrays(beside, label, contents.content_id, fill)
    return known[name]
