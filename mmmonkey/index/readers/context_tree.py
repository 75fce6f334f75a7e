"""The corpus as a tree of contexts."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from ...errors import DamagedIndexError
from ...storage.section_writer import SectionWriter
from ...suffixes._context_tree import Tree, document_positions
from ...suffixes._part import Part, Parts
from ...suffixes.compact._compact_part import CompactPart
from ...support.arrays import Array
from ...support.failures import parsing
from ...support.threads import in_parallel, slices
from .corpus_reader import CorpusReader
from .side_cache import SIDE_FILE, kept

STEP = 1 << 20


def plain_tree(reader: CorpusReader) -> Tree:
    return Tree(reader.suffix_array, reader.documents)


def anchored_tree(reader: CorpusReader, threads: int, *, scan: bool = False) -> Tree:
    """Return a tree whose contexts can also be anchored to the start of a document."""
    parts = reader.suffix_array_to_scan if scan else reader.suffix_array
    each_part = [part for member in reader.members for part in member.scan.each_part]

    def fill(writer: SectionWriter) -> None:
        counts = np.zeros(len(parts) + 1, np.uint64)

        def pieces() -> Iterator[Array]:
            tasks = [
                (part, rows.start, rows.stop)
                for part, size in enumerate(reader.part_sizes)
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

    arrays = kept(reader, "starts", fill)
    with parsing(reader.name, SIDE_FILE):
        bounds = pairwise(arrays["opening_bounds"][:].tolist())
        openings = [arrays["openings"].unchecked[a : b + 1] for a, b in bounds]
        if len(openings) != len(parts):
            raise ValueError("they do not fit the parts")
        if all(len(positions) < 2 for positions in openings):
            raise DamagedIndexError(reader.name, "no row starts a document")
        return Tree(parts, reader.documents, openings, arrays["openings"].pages)


def _openings(part: Part, start: int, stop: int) -> Array:
    """Return the document starts among these rows. A compact part returns all of its own."""
    if isinstance(part, CompactPart):
        return part.openings()
    return document_positions(Parts([part]), 0, start, stop)
