"""A label for each document, such as its source, in compressed frames."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial

import numpy as np

from ..support._pages import Checked
from ..support.arrays import Array
from ..support.frames import compress, decompress
from ..support.spool import Scratch
from .writing import Writer

FRAME_SIZE = 1 << 16


class LabelWriter:
    """Stores a label, which has no line feed, only where it differs from the document's before."""

    def __init__(self, scratch: Scratch) -> None:
        self._spool = scratch.spool()
        self._documents, self._offsets = array("Q"), array("Q")  # where each frame starts
        self._lines = bytearray()
        self._label = b""

    def label_from(self, first: int, labels: Iterable[bytes]) -> None:
        """For the documents from `first` on. The last label holds until another is given."""
        lines, last = self._lines, self._label
        for document, label in enumerate(labels, first):
            if label != last:
                if not lines:
                    self._documents.append(document)
                    self._offsets.append(self._spool.size)
                lines += b"%d %b\n" % (document, last := label)
                if len(lines) >= FRAME_SIZE:
                    self._end_frame()
        self._label = last

    def write(self, writer: Writer, name: str) -> None:
        if self._lines:
            self._end_frame()
        writer.add_pieces(name, np.dtype(np.uint8), self._spool.drain())
        writer.add(f"{name}_frames", np.array(self._documents + self._offsets, np.uint64))

    def _end_frame(self) -> None:
        self._spool.append(compress(bytes(self._lines)))
        self._lines.clear()


class LabelReader:
    def __init__(self, arrays: Mapping[str, Array | Checked], name: str) -> None:
        data, (self._documents, offsets) = arrays[name], arrays[f"{name}_frames"][:].reshape(2, -1)

        @lru_cache(16)
        def frame(number: int) -> list[bytes]:
            end = offsets[number + 1] if number + 1 < len(offsets) else len(data)
            return decompress(data[offsets[number] : end]).split(b"\n")[:-1]

        self._frame = frame

    def frames(self) -> list[tuple[int, Callable[[], tuple[Array, list[bytes]]]]]:
        """Each one's first document, and a call for its lines' documents and labels. From 0."""

        def lines(number: int) -> tuple[Array, list[bytes]]:
            each = [line.partition(b" ") for line in self._frame(number)] if number >= 0 else []
            firsts = [int(document) for document, _, _ in each] or [0]
            return np.array(firsts), [label for _, _, label in each] or [b""]

        firsts = list(enumerate(self._documents.tolist()))
        if not firsts or firsts[0][1]:
            firsts.insert(0, (-1, 0))
        return [(first, partial(lines, number)) for number, first in firsts]

    def label(self, document: int) -> bytes:
        return self.labels([document])[0]

    def labels(self, documents: list[int]) -> list[bytes]:
        """Of some ascending documents."""
        frames = self._documents.searchsorted(np.array(documents, np.uint64), "right") - 1
        found, label, until = [], b"", -1  # the label holds for documents before `until`
        for document, frame in zip(documents, frames.tolist(), strict=True):
            if document >= until and frame >= 0:
                label, until = self._look_up(document, frame)
            found.append(label)
        return found

    def _look_up(self, document: int, frame: int) -> tuple[bytes, int]:
        lines = self._frame(frame)
        # Most often each document has a line, or few have.
        line = min(document - _document_of(lines[0]), len(lines) - 1)
        if _document_of(lines[line]) > document:
            line = bisect_right(lines, document, hi=line, key=_document_of) - 1
        if line + 1 < len(lines):
            until = _document_of(lines[line + 1])
        else:
            until = int(self._documents[frame + 1]) if frame + 1 < len(self._documents) else 2**64
        return lines[line].partition(b" ")[2], until


def _document_of(line: bytes) -> int:
    return int(line[: line.index(b" ")])
