"""Computing and caching the corpus-wide statistics that the smoothed models need."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..index import CorpusReader
from ..index.readers.context_tree import anchored_tree
from ..index.readers.side_cache import SIDE_FILE, kept
from ..index.scans.ngram_sizes import SMALLEST_TASK, TASKS
from ..statistics.ngram_entropy import entropy_rows
from ..storage.section_writer import SectionWriter
from ..support._pages import Pages
from ..support.arrays import Array
from ..support.failures import parsing
from ..support.threads import in_parallel, slices
from ._frequent_contexts import ENTRY, Census, guide_to, whole_root

STEP = 1 << 20


class Trie(NamedTuple):
    """The arrays of the trie of frequent contexts, laid out as in _context_trie.pxd."""

    entries: Array  # as bytes
    symbols: Array
    guide: Array
    pages: Pages | None  # the page checksums, which the kernel verifies as it reads


class Statistics(NamedTuple):
    trie: Trie
    histogram: Array  # for each n, how many n-grams have a Kneser-Ney count of 0, 1, ... 5 or more
    entropy: float


def statistics_of(reader: CorpusReader, name: str, order: int, threads: int) -> Statistics:
    """Load or compute the side file of statistics for the model "kneser-ney" or "fallback"."""

    def fill(writer: SectionWriter) -> None:
        histogram = np.zeros((order + 2, 6), np.int64)
        entries = _entries(reader, order, name == "kneser-ney", histogram, threads)
        pieces = (some.view(np.uint8) for some in entries)
        section = writer.add_pieces("entries", np.dtype(np.uint8), pieces)
        written = writer.read_back(section).view(ENTRY)
        pieces = (written["symbol"][some] for some in slices(len(written), STEP))
        writer.add_pieces("symbols", np.dtype(np.uint32), pieces)
        writer.add("guide", guide_to(written))
        writer.add("histogram", histogram.view(np.uint64))
        [(row, _)] = entropy_rows(reader, order, order, threads)
        writer.add("entropy", np.array([row.conditional]).view(np.uint64))

    arrays = kept(reader, f"{name}-{order}", fill)
    with parsing(reader.name, SIDE_FILE):
        entries = arrays["entries"].unchecked.view(np.uint8)
        symbols, guide = (arrays[name].unchecked.view(np.uint32) for name in ("symbols", "guide"))
        if min(len(symbols), len(guide)) < 2 or len(entries) != len(symbols) * ENTRY.itemsize:
            raise ValueError("its entries do not fit their symbols")
        return Statistics(
            Trie(entries, symbols, guide, arrays["entries"].pages),
            arrays["histogram"][:].view(np.int64).reshape(order + 2, 6),
            float(arrays["entropy"][:].view(np.float64)[0]),
        )


def _entries(
    reader: CorpusReader, order: int, kneser_ney: bool, histogram: Array, threads: int
) -> Iterator[Array]:
    """Yield the trie's entries in the order of _context_trie.pxd, and fill in `histogram`."""
    tree = anchored_tree(reader, threads, scan=True)
    cuts = reader.symbol_cuts(min(reader.tokens // SMALLEST_TASK + 1, TASKS))
    ranges, closers = list(pairwise([1, *cuts, tree.symbols + 1])), 0
    # Start with the largest range, because threads do not run far ahead of an unfinished task.
    ranges.sort(key=lambda some: reader.tokens_below(some[0]) - reader.tokens_below(some[1]))

    def survey(task: tuple[bool, int, int]) -> Census:
        return Census(tree, order, kneser_ney, *task)

    placed, whole_roots = 0, []
    for anchored in False, True:
        tops, roots = {}, []  # a root's children must be adjacent, so they are written last
        censuses = in_parallel(survey, [(anchored, *some) for some in ranges], threads)
        for some, census in zip(ranges, censuses, strict=True):
            entries = census.entries
            below = int(entries["first_child"][-1])
            entries["first_child"] += placed
            yield entries[:below]
            placed += below
            tops[some] = entries[below:-1].copy()
            roots.append(entries[-1:].copy())
            histogram += census.histogram
            closers += census.closers
        # The end of a document is a unigram with no rows.
        ends = max(closers if kneser_ney and order > 1 else reader.documents, 1)
        if not anchored:
            histogram[1, min(ends, 5)] += 1
        whole_roots.append(whole_root(np.concatenate(roots, dtype=ENTRY), placed, ends, anchored))
        yield from map(tops.__getitem__, sorted(tops))
        placed += sum(map(len, tops.values()))
    yield from whole_roots
