"""A label for each document, such as its source, in compressed frames."""

from array import array
from collections.abc import Iterator, Mapping

import numpy as np

from ..arrays import Array
from ..compression import compress, decompress
from ..spool import Scratch
from .writing import Writer

FRAME_SIZE = 1 << 16


class LabelWriter:
    """Stores a label, which has no line feed, only where it differs from the document's before."""

    def __init__(self, scratch: Scratch) -> None:
        self._spool = scratch.spool()
        self._documents, self._offsets = array("Q"), array("Q")  # where each frame starts
        self._lines = bytearray()
        self._label = b""

    def label_from(self, document: int, label: bytes) -> None:
        if label == self._label:
            return
        if not self._lines:
            self._documents.append(document)
            self._offsets.append(self._spool.size)
        self._label = label
        self._lines += b"%d %b\n" % (document, label)
        if len(self._lines) >= FRAME_SIZE:
            self._end_frame()

    def write(self, writer: Writer, name: str) -> None:
        if self._lines:
            self._end_frame()
        writer.add_pieces(name, np.dtype(np.uint8), self._spool.drain())
        writer.add(f"{name}_frames", np.array(self._documents + self._offsets, np.uint64))

    def _end_frame(self) -> None:
        self._spool.append(compress(bytes(self._lines)))
        self._lines.clear()


def labels_from(arrays: Mapping[str, Array], name: str, document: int) -> Iterator[bytes]:
    """The labels of `document` and of each one after it, without end."""
    data, (documents, offsets) = arrays[name], arrays[f"{name}_frames"].reshape(2, -1)
    label = b""
    first = max(int(np.searchsorted(documents, np.uint64(document), "right")) - 1, 0)
    for frame in range(first, len(offsets)):
        end = offsets[frame + 1] if frame + 1 < len(offsets) else len(data)
        for line in decompress(data[offsets[frame] : end]).split(b"\n")[:-1]:
            start, next_label = line.split(b" ", 1)
            while document < int(start):
                yield label
                document += 1
            label = next_label
    while True:
        yield label
