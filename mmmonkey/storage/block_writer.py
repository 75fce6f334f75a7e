"""Writing a range of a file in large, aligned blocks."""

from typing import BinaryIO

# Writes of this size, at multiples of it, let Linux cache and map the file in huge pages.
BLOCK = 2 << 20


def write_at(file: BinaryIO, offset: int, data: bytes | memoryview) -> None:
    file.seek(offset)
    file.write(data)
    file.flush()


class BlockWriter:
    """A buffered writer that starts at `offset`, and writes at most `size` bytes if given one."""

    def __init__(self, file: BinaryIO, offset: int, size: int = BLOCK) -> None:
        self._file, self._buffer = file, memoryview(bytearray(min(size, BLOCK)))
        self.offset = self._flushed = offset

    def append(self, data: bytes | memoryview) -> None:
        while data:
            held, size = self.offset - self._flushed, min(len(data), BLOCK - self.offset % BLOCK)
            self._buffer[held : held + size] = data[:size]
            self.offset += size
            data = data[size:]
            if self.offset % BLOCK == 0:
                self.flush()

    def skip(self, size: int) -> None:
        self.flush()
        self.offset = self._flushed = self.offset + size

    def flush(self) -> None:
        write_at(self._file, self._flushed, self._buffer[: self.offset - self._flushed])
        self._flushed = self.offset
