"""An index file as mapped arrays."""

from collections.abc import Collection
from hashlib import sha256

import numpy as np

from ..arrays import Array
from ..errors import DamagedIndexError, NewerIndexError, file_errors
from ..system import map_file
from ..threads import in_parallel, slices
from .layout import CHECKSUM_SIZE, HEADER_SIZE, MAGIC, REQUIRED, Section, unpack


def is_index(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(len(MAGIC)) == MAGIC


class IndexFile:
    """The mappings last as long as any array of them does, so no reader can lose its memory."""

    def __init__(self, path: str, known: Collection[str]) -> None:
        self.path = path
        self._for_lookups = self._for_scans = memoryview(b"")
        with file_errors("open", path), open(path, "rb") as file:
            if file.seek(0, 2):
                # A look-up wants only the page that it touches; a scan wants read-ahead.
                self._for_lookups = memoryview(map_file(file.fileno(), random=True))
                self._for_scans = memoryview(map_file(file.fileno(), random=False))
        self.size = len(self._for_scans)
        self._known = known
        self.directory = unpack(self._for_lookups, path)
        for section in self.directory.sections:
            if section.flags & REQUIRED and section.name not in known:
                raise NewerIndexError(
                    f"{self.path} is newer than this mmmonkey, which does not know its section"
                    f" {section.name!r}; upgrade mmmonkey."
                )

    def arrays(self, *, scan: bool) -> dict[int, dict[str, Array]]:
        """Every known section, by part and name."""
        data = self._for_scans if scan else self._for_lookups
        arrays: dict[int, dict[str, Array]] = {}
        for section in self.directory.sections:
            if section.name in self._known:
                array = np.frombuffer(data[section.extent], section.type)
                arrays.setdefault(section.part, {})[section.name] = array
        return arrays

    def check_bytes(self, threads: int) -> None:
        """Read all that opening did not: the sections, and the zeros between them."""
        sections = self.directory.sections
        ends = [HEADER_SIZE, *(section.extent.stop for section in sections)]
        starts = [*(section.offset for section in sections), self.directory.offset]
        for end, start in zip(ends, starts, strict=True):
            if np.frombuffer(self._for_scans[end:start], np.uint8).any():
                raise DamagedIndexError(self.path, f"the padding at byte {end:,} is not zero")
        checksums = in_parallel(self._checksum, sections, threads)
        for section, checksum in zip(sections, checksums, strict=True):
            if checksum != section.checksum:
                fault = f"its section {section.name!r} does not match its checksum"
                raise DamagedIndexError(self.path, fault)

    def _checksum(self, section: Section) -> bytes:
        content = self._for_scans[section.extent]
        digest = sha256()
        for piece in slices(len(content), 1 << 24):
            digest.update(content[piece])
        return digest.digest()[:CHECKSUM_SIZE]
