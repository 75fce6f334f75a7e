"""Writing CSV and TSV with their original header, delimiter, quoting and line ends."""

from typing import Any, BinaryIO

import numpy as np

from ...errors import UsageError
from ...sources.record_shapes import Header
from ..block import Block
from .record_writer import RecordWriter, Style


class TableWriter(RecordWriter):
    @classmethod
    def render(cls, block: Block, style: Style) -> tuple[Header, bytes]:
        rows, notes = list(block.records.raw) or [""] * len(block.records.starts), block.notes()
        anew = np.flatnonzero(block.records.is_cut | np.array([not row for row in rows], bool))
        for number, record in zip(anew.tolist(), block.values(anew), strict=True):
            rows[number] = _row(block.header, record, notes[number])
        return block.header, "".join(rows).encode()

    def __init__(self, file: BinaryIO, header: Header, style: Style) -> None:
        super().__init__(file, header, style)
        self._layout: list[Any] | None = None

    def add(self, rendered: tuple[Header, bytes]) -> None:
        header, rows = rendered
        layout = [header.get(name) for name in ("format", "columns", "between")]
        if self._layout is None and "columns" in header:
            self._layout = layout
            super().add(header["head"].encode())
        elif "columns" in header and layout != self._layout:
            raise UsageError(
                "The tables differ in their columns or their delimiters, so they cannot be one;"
                " write a folder, JSON Lines or Parquet."
            )
        super().add(rows)


def _row(header: Header, record: dict[str, Any] | None, note: Any) -> str:
    """Format a row. `note` is a blank row's whole text, or the cells' quoting and the line end."""
    if record is None or isinstance(note, str):
        return note or ""
    quoting, line_end = note
    between, can_quote = header["between"], header["format"] != "plain-tsv"
    misread = ('"', " ") if len(between) > 1 else ('"',)  # a cut may leave one first in a cell
    cells = [record.get(column, "") for column in header["columns"]]
    cells += [""] * (len(quoting) - len(cells))
    for number, is_quoted in enumerate(quoting):
        if is_quoted == "1" or (can_quote and cells[number].startswith(misread)):
            cells[number] = '"' + cells[number].replace('"', '""') + '"'
    return str(between.join(cells[: len(quoting)]) + line_end)
