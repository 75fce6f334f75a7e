"""The sections that a part has in both forms, full and compact."""

from typing import Any

import numpy as np

from ..storage.header import Section
from ..storage.section_writer import SectionWriter
from ..suffixes.construction.final_columns import first_rows
from ..suffixes.construction.row_filter import RowFilter
from ..suffixes.construction.run_merge import RunMerge
from ..support.arrays import Array


def row_type(rows: int) -> np.dtype[Any]:
    return np.dtype(np.uint32 if rows < 2**32 else np.uint64)


def write_stretch(writer: SectionWriter, part: int, merge: RunMerge | RowFilter) -> None:
    writer.add("stretch", np.array([merge.start, merge.stop], np.uint64), part)


def write_first_rows(
    writer: SectionWriter, part: int, pairs: Array, symbols: int, rows: int
) -> Section:
    """Write each symbol's first row. `pairs` alternates a symbol that occurs and that row."""
    return writer.add_pieces("first_rows", row_type(rows), first_rows(pairs, symbols, rows), part)
