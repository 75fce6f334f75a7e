"""A label for each document, such as its source, in compressed frames."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from ..support._pages import Checked
from ..support.arrays import Array
from ..support.spool import Scratch
from ..support.zstd_frames import compress, decompress
from ._labels import split_labels
from .section_writer import SectionWriter

FRAME_SIZE = 1 << 16
MANY = 16  # documents; from this many on, a vectorized look-up is faster


class LabelWriter:
    """A run-length encoder of labels, which stores only changes. A label has no line feed."""

    def __init__(self, scratch: Scratch) -> None:
        self._spool = scratch.spool()
        self._documents, self._offsets = array("Q"), array("Q")  # where each frame starts
        self._lines = bytearray()
        self._label = b""

    def label_from(self, first: int, labels: Iterable[bytes]) -> None:
        """Label the documents from `first` on. The last label applies until another is given."""
        lines, last = self._lines, self._label
        for document, label in enumerate(labels, first):
            if label != last:
                if not lines:
                    self._documents.append(document)
                    self._offsets.append(self._spool.size)
                lines += b"%d %b\n" % (document, label)
                last = label
                if len(lines) >= FRAME_SIZE:
                    self._end_frame()
        self._label = last

    def write(self, writer: SectionWriter, name: str) -> None:
        if self._lines:
            self._end_frame()
        writer.add_pieces(name, np.dtype(np.uint8), self._spool.drain())
        writer.add(f"{name}_frames", np.array(self._documents + self._offsets, np.uint64))

    def _end_frame(self) -> None:
        self._spool.append(compress(bytes(self._lines)))
        self._lines.clear()


class LabelReader:
    def __init__(self, arrays: Mapping[str, Array | Checked], name: str) -> None:
        data = arrays[name]
        self._documents, offsets = arrays[f"{name}_frames"][:].reshape(2, -1)

        def unpacked(number: int) -> bytes:
            end = offsets[number + 1] if number + 1 < len(offsets) else len(data)
            return decompress(data[offsets[number] : end])

        @lru_cache(16)
        def frame(number: int) -> tuple[Array, list[bytes]]:
            """Return a frame's documents and labels. Frame -1 covers those before frame 0."""
            return split_labels(unpacked(number) if number >= 0 else b"0 \n")

        self._unpacked, self._frame = unpacked, frame

    def frames(self) -> list[tuple[int, Callable[[], tuple[Array, list[bytes]]]]]:
        """Return each frame's first document, and a function that loads it. The first is 0."""
        firsts = list(enumerate(self._documents.tolist()))
        if not firsts or firsts[0][1]:
            firsts.insert(0, (-1, 0))
        return [(first, partial(self._frame, number)) for number, first in firsts]

    def label(self, document: int) -> bytes:
        firsts, labels = self._frame(bisect_right(self._documents.data, document) - 1)
        return labels[bisect_right(firsts.data, document) - 1]

    def labels(self, documents: list[int] | Array) -> list[bytes]:
        """Return the labels of some documents, which must be in ascending order."""
        if len(documents) < MANY:
            return list(map(self.label, documents))
        wanted, found = np.asarray(documents, np.int64), list[bytes]()
        frames = self._documents.searchsorted(wanted.view(np.uint64), "right") - 1
        for start, stop in pairwise([*np.flatnonzero(np.diff(frames, prepend=-2)), len(frames)]):
            firsts, labels = self._frame(int(frames[start]))
            lines = firsts.searchsorted(wanted[start:stop], "right") - 1
            found += map(labels.__getitem__, lines.tolist())
        return found

    def holding(self, text: bytes) -> Iterator[bytes]:
        """Yield the stored labels that contain `text`."""
        for number in range(len(self._documents)):
            if text in self._unpacked(number):
                yield from (label for label in self._frame(number)[1] if text in label)
