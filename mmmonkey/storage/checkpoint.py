"""The file in which a build keeps its sorted runs, so that one that is stopped can resume.

It holds a signature, what identifies the tokens, and a record for each run, in any order.
A record's place is taken before it is written, and its checksums come last.
"""

import struct
import zlib
from collections.abc import Iterable
from contextlib import suppress
from threading import Lock
from typing import BinaryIO, NamedTuple

import numpy as np

from ..support.arrays import Array
from ..support.system.memory_map import map_file
from .block_writer import write_at

SIGNATURE = b"\x89MMK runs 1\r\n\x1a\n\0"
HEADER = struct.Struct("<5Q2I")  # a Record
SPARE_BYTES = 8  # after the rows, which are read by the word
STEP = 1 << 20


class RunRecord(NamedTuple):
    start: int
    stop: int
    row_bytes: int
    most_bytes: int  # the room for long LCPs
    long_bytes: int = 0
    row_checksum: int = 0
    long_checksum: int = 0

    @property
    def long_offset(self) -> int:
        return HEADER.size + -(-self.row_bytes // 8) * 8 + SPARE_BYTES

    @property
    def size(self) -> int:
        return self.long_offset + -(-self.most_bytes // 8) * 8

    def seed(self) -> int:
        """Both checksums start from this, and so answer for the header too."""
        return zlib.crc32(struct.pack("<4Q", *self[:4]))


def is_checkpoint(file: BinaryIO) -> bool:
    with suppress(OSError):
        file.seek(0)
        return file.read(len(SIGNATURE)) == SIGNATURE
    return False


class Checkpoint:
    """Keeps the intact records of the file if it has the same `identity`. Threads may share it.

    Unless it is `lasting`, it gets no signature, and so is cleared away like any other draft.
    """

    def __init__(self, file: BinaryIO, identity: bytes, *, lasting: bool) -> None:
        self._file, self._lasting, self._lock = file, lasting, Lock()
        self._head = SIGNATURE + identity + bytes(-len(identity) % 8)
        self.size = len(self._head)
        self._records: dict[int, RunRecord] = {}  # by their offsets
        file.seek(0)
        if file.read(len(self._head)) == self._head:
            self._recover(file.seek(0, 2))
        else:
            file.truncate(0)

    def stretches(self) -> list[tuple[int, int]]:
        return sorted(record[:2] for record in self._records.values())

    def add(self, record: RunRecord, pieces: Iterable[tuple[Array, Array]]) -> None:
        """Write a run, from pieces of its rows and its long LCPs."""
        with self._lock:
            offset = self.size
            self.size += record.size
        self._write(offset, HEADER.pack(*record))
        self._write(offset + record.size - 1, b"\0")
        row_bytes = long_bytes = 0
        row_checksum = long_checksum = record.seed()
        for rows, longs in pieces:
            self._write(offset + HEADER.size + row_bytes, rows.data)
            self._write(offset + record.long_offset + long_bytes, longs.data)
            row_bytes, long_bytes = row_bytes + rows.nbytes, long_bytes + longs.nbytes
            row_checksum = zlib.crc32(rows.data, row_checksum)
            long_checksum = zlib.crc32(longs.data, long_checksum)
        record = RunRecord(*record[:4], long_bytes, row_checksum, long_checksum)
        self._write(offset, HEADER.pack(*record))
        if self._lasting:
            self._write(0, self._head)
        self._records[offset] = record

    def mapped(self) -> list[tuple[int, int, Array, Array]]:
        """Each run's stretch, rows and long LCPs, in the order of the stretches."""
        data = map_file(self._file.fileno(), random=False)
        return [
            (
                record.start,
                record.stop,
                np.frombuffer(data, np.uint8, record.row_bytes, offset + HEADER.size),
                np.frombuffer(data, np.uint32, record.long_bytes // 4, offset + record.long_offset),
            )
            for offset, record in sorted(self._records.items(), key=lambda item: item[1])
        ]

    def _recover(self, length: int) -> None:
        while self.size + HEADER.size <= length:
            offset = self._file.seek(self.size)
            record = RunRecord(*HEADER.unpack(self._file.read(HEADER.size)))
            if record.start >= record.stop or offset + record.size > length:
                break
            checksums = (
                self._checksum(record, offset + HEADER.size, record.row_bytes),
                self._checksum(record, offset + record.long_offset, record.long_bytes),
            )
            intact = checksums == (record.row_checksum, record.long_checksum)
            if intact and record.long_bytes <= record.most_bytes:
                self._records[offset] = record
            self.size += record.size
        # What is written next must not run into stale records, which could cover its stretch again.
        self.size = max((o + r.size for o, r in self._records.items()), default=len(self._head))
        if self.size < length:
            self._file.truncate(self.size)

    def _checksum(self, record: RunRecord, offset: int, size: int) -> int:
        self._file.seek(offset)
        checksum = record.seed()
        while size and (data := self._file.read(min(size, STEP))):
            checksum, size = zlib.crc32(data, checksum), size - len(data)
        return checksum

    def _write(self, offset: int, data: bytes | memoryview) -> None:
        with self._lock:
            write_at(self._file, offset, data)
