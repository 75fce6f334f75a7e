"""The file in which a build keeps its sorted runs, so that an interrupted build can resume.

It holds a signature, an identifier of the tokens, and a record for each run, in any order. A
record's space is reserved before it is written, and its checksums are written last.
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
HEADER = struct.Struct("<5Q2I")  # the fields of a RunRecord
SPARE_BYTES = 8  # padding after the rows, which are read a whole word at a time
STEP = 1 << 20


class RunRecord(NamedTuple):
    start: int
    stop: int
    row_bytes: int
    most_bytes: int  # the space reserved for long LCP values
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
        """Return the initial value of both checksums, which makes them cover the header too."""
        return zlib.crc32(struct.pack("<4Q", *self[:4]))


def is_checkpoint(file: BinaryIO) -> bool:
    with suppress(OSError):
        file.seek(0)
        return file.read(len(SIGNATURE)) == SIGNATURE
    return False


class Checkpoint:
    """A thread-safe store of sorted runs. It recovers the file's intact ones if `identity` matches.

    Unless it is `lasting`, it writes no signature, and so is removed like any other draft.
    """

    def __init__(self, file: BinaryIO, identity: bytes, *, lasting: bool) -> None:
        self._file, self._lasting, self._lock = file, lasting, Lock()
        self._head = SIGNATURE + identity + bytes(-len(identity) % 8)
        self.size = len(self._head)
        self._records: dict[int, RunRecord] = {}  # keyed by offset
        file.seek(0)
        if file.read(len(self._head)) == self._head:
            self._recover(file.seek(0, 2))
        else:
            file.truncate(0)

    def stretches(self) -> list[tuple[int, int]]:
        return sorted(record[:2] for record in self._records.values())

    def add(self, record: RunRecord, pieces: Iterable[tuple[Array, Array]]) -> None:
        """Write a run, given pairs of a piece of its rows and a piece of its long LCP values."""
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
        """Return each run's start, stop, rows and long LCP values, in order of position."""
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
        # Truncate stale records, which could otherwise follow new ones and cover the same range.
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
