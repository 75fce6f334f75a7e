"""Writing sections one after another, then the directory and the header."""

import os
from collections.abc import Iterable
from hashlib import sha256
from typing import BinaryIO

import numpy as np

from ..arrays import Array
from ..system import map_file
from .layout import ALIGNMENT, CHECKSUM_SIZE, HEADER_SIZE, MAGIC, REQUIRED, Section, pack

# Writes of this size, at multiples of it, let Linux cache and map the file in huge pages.
BLOCK = 4 << 20
PAGE = 4096


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._sections: list[Section] = []
        self._block = memoryview(bytearray(BLOCK))
        self._length = self._flushed = 0
        self._append(MAGIC.ljust(HEADER_SIZE, b"\0"))

    def add(self, name: str, array: Array, part: int = 0) -> Section:
        return self.add_pieces(name, array.dtype, [array], part)

    def add_pieces(
        self, name: str, dtype: np.dtype[np.generic], pieces: Iterable[Array], part: int = 0
    ) -> Section:
        # In a large file, a run of keys or of rows then lies on as few pages as it can.
        self._append(bytes(-self._length % (PAGE if self._length > BLOCK else ALIGNMENT)))
        offset, digest = self._length, sha256()
        for piece in pieces:
            data = np.ascontiguousarray(piece, dtype).view(np.uint8).reshape(-1).data
            for start in range(0, len(data), BLOCK):
                digest.update(data[start : start + BLOCK])
                self._append(data[start : start + BLOCK])
        checksum = digest.digest()[:CHECKSUM_SIZE]
        length = self._length - offset
        self._sections.append(
            Section(name, part, dtype.str[1:], REQUIRED, offset, length, checksum)
        )
        return self._sections[-1]

    def read_back(self, section: Section) -> Array:
        self._flush()
        data = memoryview(map_file(self._file.fileno(), random=False))
        return np.frombuffer(data[section.extent], section.type)

    def sync(self) -> None:
        """Send what is written so far to the disk, which leaves less to wait for at the end."""
        os.fsync(self._file.fileno())

    def finish(self, settings: dict[str, str]) -> int:
        """Complete the file, and give its length."""
        header, directory = pack(self._sections, settings, self._length)
        self._append(directory)
        self._flush()
        self._file.seek(0)
        self._file.write(header)
        return self._length

    def _append(self, data: bytes | memoryview) -> None:
        while data:
            start = self._length % BLOCK
            size = min(len(data), BLOCK - start)
            self._block[start : start + size] = data[:size]
            self._length += size
            data = data[size:]
            if self._length % BLOCK == 0:
                self._flush()

    def _flush(self) -> None:
        start = self._flushed % BLOCK
        self._file.write(self._block[start : start + self._length - self._flushed])
        self._file.flush()
        self._flushed = self._length
