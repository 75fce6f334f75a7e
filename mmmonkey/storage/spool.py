"""Arrays that wait on disk until their section can be written."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array, narrowest


class Spool:
    """Holds unsigned integers, each piece in its narrowest type, in a file that has no name."""

    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._runs: list[tuple[np.dtype[Any], int]] = []
        self.greatest = 0

    def append(self, values: Array) -> None:
        greatest = int(values.max(initial=0))
        self.greatest = max(self.greatest, greatest)
        dtype, size = narrowest(greatest), len(values)
        self._file.write(values.astype(dtype, copy=False).data)
        if self._runs and self._runs[-1][0] == dtype:
            size += self._runs.pop()[1]
        self._runs.append((dtype, size))

    def drain(self, size: int = 1 << 21) -> Iterator[Array]:
        """Give all that was appended, in pieces, and free the disk."""
        self._file.seek(0)
        for dtype, length in self._runs:
            for start in range(0, length, size):
                yield np.frombuffer(
                    self._file.read(min(size, length - start) * dtype.itemsize), dtype
                )
        self.close()

    def close(self) -> None:
        # Only the descriptor: flushing what nobody will read could fail on a full disk.
        self._file.raw.close()
