"""The corpus as a tree of contexts."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from ..errors import DamagedIndexError
from ..storage.writing import Writer
from ..suffixes._compact_part import CompactPart
from ..suffixes._part import Part, Parts
from ..suffixes._tree import Tree, document_positions
from ..support.arrays import Array
from ..support.failures import parsing
from ..support.threads import in_parallel, slices
from . import Contents
from .caches import SIDE_FILE, kept

STEP = 1 << 20


def plain_tree(contents: Contents) -> Tree:
    return Tree(contents.suffix_array, contents.documents)


def anchored_tree(contents: Contents, threads: int, *, scan: bool = False) -> Tree:
    """A tree that knows where documents start."""
    parts = contents.suffix_array_to_scan if scan else contents.suffix_array
    each_part = [part for member in contents.members for part in member.scan.each_part]

    def fill(writer: Writer) -> None:
        counts = np.zeros(len(parts) + 1, np.uint64)

        def pieces() -> Iterator[Array]:
            tasks = [
                (part, rows.start, rows.stop)
                for part, size in enumerate(contents.part_sizes)
                for rows in slices(size, size if isinstance(each_part[part], CompactPart) else STEP)
            ]
            found = in_parallel(
                lambda task: _openings(each_part[task[0]], *task[1:]), tasks, threads
            )
            for (part, _, _), positions in zip(tasks, found, strict=True):
                counts[part + 1] += len(positions)
                yield positions

        types = {part.position_type for part in each_part}
        writer.add_pieces("openings", np.result_type(*types), chain(pieces(), [np.zeros(1)]))
        writer.add("opening_bounds", counts.cumsum())

    arrays = kept(contents, "starts", fill)
    with parsing(contents.name, SIDE_FILE):
        bounds = pairwise(arrays["opening_bounds"][:].tolist())
        openings = [arrays["openings"].unchecked[a : b + 1] for a, b in bounds]
        if len(openings) != len(parts):
            raise ValueError("they do not fit the parts")
        if all(len(positions) < 2 for positions in openings):
            raise DamagedIndexError(contents.name, "no row starts a document")
        return Tree(parts, contents.documents, openings, arrays["openings"].pages)


def _openings(part: Part, start: int, stop: int) -> Array:
    """Of some rows; a compact part gives them all at once."""
    if isinstance(part, CompactPart):
        return part.openings()
    return document_positions(Parts([part]), 0, start, stop)
