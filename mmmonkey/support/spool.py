"""Temporary arrays on disk, in unnamed files that never outlive the process."""

import os
from collections.abc import Iterator
from io import BufferedRandom
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .arrays import Array, narrowest
from .system.memory_map import map_file

ZEROS_AT_ONCE = 1 << 20


class Scratch:
    """A factory for spools in one folder, which closes them all together."""

    def __init__(self, folder: Path, memory: int = 0) -> None:
        """Allow the arrays from `zeros` to use `memory` bytes of RAM in total."""
        self._folder, self._memory = folder, memory
        self._spools: list[Spool] = []

    def spool(self, dtype: DTypeLike | None = None) -> "Spool":
        self._spools.append(Spool(self._folder, dtype))
        return self._spools[-1]

    def zeros(self, count: int, dtype: DTypeLike) -> Array:
        """Return a writable array of zeros. Beyond the budget, it maps a preallocated file."""
        size = count * np.dtype(dtype).itemsize
        if size <= self._memory:
            self._memory -= size
            return np.zeros(count, dtype)
        with _unnamed_file(self._folder) as file:
            for start in range(0, size, ZEROS_AT_ONCE):
                file.write(bytes(min(ZEROS_AT_ONCE, size - start)))
            file.flush()
            return np.asarray(np.memmap(file, dtype, "r+"))

    def close(self) -> None:
        for spool in self._spools:
            spool.close()


class Spool:
    """A temporary, append-only file of unsigned integers.

    If `dtype` is None, each appended piece is stored in the narrowest type that holds it.
    """

    def __init__(self, folder: Path, dtype: DTypeLike | None) -> None:
        self.file = _unnamed_file(folder)
        self._dtype = None if dtype is None else np.dtype(dtype)
        self._runs: list[tuple[np.dtype[Any], int]] = []
        self.size = self.greatest = 0

    def append(self, values: Array) -> None:
        greatest = int(values.max(initial=0))
        dtype, size = self._dtype or narrowest(greatest), len(values)
        self.file.write(np.ascontiguousarray(values, dtype).data)
        self.size, self.greatest = self.size + size, max(self.greatest, greatest)
        if self._runs and self._runs[-1][0] == dtype:
            size += self._runs.pop()[1]
        self._runs.append((dtype, size))

    def drain(self, step: int = 1 << 19) -> Iterator[Array]:
        """Yield everything that was appended, in pieces, and then free the disk space."""
        self.file.seek(0)
        for dtype, size in self._runs:
            for start in range(0, size, step):
                yield np.frombuffer(self.file.read(min(step, size - start) * dtype.itemsize), dtype)
        self.close()

    def read(self, start: int, stop: int) -> Array:
        """Read a range from a spool with a fixed dtype. More may be appended afterwards."""
        size = np.dtype(self._dtype).itemsize
        self.file.seek(start * size)
        data = self.file.read((stop - start) * size)
        self.file.seek(0, os.SEEK_END)
        return np.frombuffer(data, self._dtype)

    def mapped(self) -> Array:
        """Close a spool with a fixed dtype, and return its contents as a mapped array."""
        self.file.flush()
        data = map_file(self.file.fileno(), random=False)
        self.close()
        return np.frombuffer(data, self._dtype)

    def close(self) -> None:
        # Close only the descriptor: flushing data that nobody will read could fail on a full disk.
        self.file.raw.close()


def _unnamed_file(folder: Path | None) -> BufferedRandom:
    from tempfile import TemporaryFile  # every command imports this module, and few need that

    return TemporaryFile(dir=folder)
