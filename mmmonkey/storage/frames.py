"""Zstandard frames, for what is seldom read: a whole text, or a label for each document."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..arrays import Array
from .spool import Spool
from .writing import Writer

FRAME_SIZE = 1 << 16


def compress(data: bytes) -> Array:
    import zstandard

    return np.frombuffer(zstandard.ZstdCompressor(write_checksum=True).compress(data), np.uint8)


def decompress(frame: Array) -> bytes:
    import zstandard

    # Unlike `decompress`, this takes no memory on the word of the frame's header.
    decompressor = zstandard.ZstdDecompressor().decompressobj()
    try:
        data = decompressor.decompress(frame.data)
    except zstandard.ZstdError as error:
        raise ValueError("a compressed frame is broken") from error
    if not decompressor.eof:
        raise ValueError("a compressed frame is cut short")
    return data


class LabelWriter:
    """Stores a label, which has no line feed, only where it differs from the document's before."""

    def __init__(self, folder: Path) -> None:
        self._spool = Spool(folder)
        self._frames: list[tuple[int, int]] = []  # first document, offset
        self._lines = bytearray()
        self._length = 0
        self._label = b""

    def label_from(self, document: int, label: bytes) -> None:
        if label == self._label:
            return
        if not self._lines:
            self._frames.append((document, self._length))
        self._label = label
        self._lines += b"%d %b\n" % (document, label)
        if len(self._lines) >= FRAME_SIZE:
            self._end_frame()

    def write(self, writer: Writer, name: str) -> None:
        if self._lines:
            self._end_frame()
        writer.add_pieces(name, np.dtype(np.uint8), self._spool.drain())
        writer.add(f"{name}_frames", np.array(self._frames, np.uint64).T.reshape(-1))

    def close(self) -> None:
        self._spool.close()

    def _end_frame(self) -> None:
        frame = compress(bytes(self._lines))
        self._spool.append(frame)
        self._length += len(frame)
        self._lines.clear()


def labels_from(data: Array, frames: Array, document: int) -> Iterator[bytes]:
    """The labels of `document` and of each one after it, without end."""
    documents, offsets = frames.reshape(2, -1)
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
