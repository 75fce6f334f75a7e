"""The outline: a corpus's files and records, with a mark in the place of each document."""

from array import array
from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from ..support._pages import Checked
from ..support.arrays import Array
from ..support.spool import Scratch
from ..support.threads import slices
from ..support.zstd_frames import compress, decompress
from ._outline import Mark
from .section_writer import SectionWriter

SECTION, TABLE = "outline", "outline_frames"
FRAME_SIZE = 1 << 20
UNKNOWN = b"{}"  # the header of documents whose records were not kept
FILE, OPEN, CLOSE, END, RECORD, DOCUMENT = (bytes([mark]) for mark in Mark)


class OutlineWriter:
    def __init__(self, scratch: Scratch) -> None:
        self._spool, self._ends = scratch.spool(np.uint8), array("Q")
        self._held, self._header, self._is_known = bytearray(), UNKNOWN, False

    def add(self, header: bytes, outline: bytes) -> None:
        """Append a piece of the outline. The header is stored only where it changes."""
        if outline and header != self._header:
            self._held += FILE + header + END
            self._header, self._is_known = header, True
        self._held += outline
        while len(self._held) >= FRAME_SIZE:
            self._end_frame()

    def write(self, writer: SectionWriter) -> None:
        if self._is_known:
            if self._held:
                self._end_frame()
            writer.add_pieces(SECTION, np.dtype(np.uint8), self._spool.drain())
            writer.add(TABLE, np.array(self._ends, np.uint64))

    def _end_frame(self) -> None:
        self._spool.append(compress(bytes(self._held[:FRAME_SIZE])))
        self._ends.append(self._spool.size)
        del self._held[:FRAME_SIZE]


def read_outline(arrays: Mapping[str, Array | Checked]) -> Iterator[tuple[bytes, bytes]]:
    """Yield the outline as (header, piece) pairs. A piece may end anywhere.

    Corrupt data raises `ValueError` or `LookupError`.
    """
    documents = len(arrays["document_starts"]) - 1
    if SECTION not in arrays:
        for some in slices(documents, FRAME_SIZE):
            yield UNKNOWN, DOCUMENT * (some.stop - some.start)
        return
    header, held = UNKNOWN, b""
    for start, end in pairwise([0, *arrays[TABLE][:].tolist()]):
        frame = decompress(arrays[SECTION][start:end])
        if (documents := documents - frame.count(DOCUMENT)) < 0:
            break
        outline, *files = (held + frame).split(FILE)
        held = FILE + files.pop() if files and END not in files[-1] else b""
        if outline:
            yield header, outline
        for file in files:
            header, _, outline = file.partition(END)
            yield header, outline
    if documents or held:
        raise ValueError("it does not fit the documents")
