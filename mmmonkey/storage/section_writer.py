"""Writing sections, then the directory and the header."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import BinaryIO

import numpy as np

from ..support.arrays import Array
from ..support.system.memory_map import map_file
from ..support.threads import slices
from .block_writer import BlockWriter, write_at
from .header import ALIGNMENT, CHECKSUM_SIZE, HEADER_SIZE, REQUIRED, Section, pack
from .page_sums import page_sums
from .schema import OPTIONAL_SECTIONS, PAGE_SUMS

PAGE = 4096
# Past this many bytes, sections are page-aligned, so a run of keys or rows spans the fewest pages.
LARGE = 4 << 20


class OpenSection:
    """A section that is being written, with its running checksum."""

    def __init__(
        self, blocks: BlockWriter, name: str, dtype: np.dtype[np.generic], part: int
    ) -> None:
        self._blocks, self._dtype, self._digest = blocks, dtype, sha256()
        flags = 0 if name in OPTIONAL_SECTIONS else REQUIRED
        self._section = Section(name, part, dtype.str[1:], flags, blocks.offset, 0, b"")

    def append(self, piece: Array) -> None:
        data = np.ascontiguousarray(piece, self._dtype).view(np.uint8).reshape(-1).data
        for some in slices(len(data), LARGE):
            self._digest.update(data[some])
            self._blocks.append(data[some])

    def so_far(self) -> Section:
        length = self._blocks.offset - self._section.offset
        return self._section._replace(length=length, checksum=self._digest.digest()[:CHECKSUM_SIZE])


class SectionWriter:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.sections: list[Section] = []
        self._end = BlockWriter(file, HEADER_SIZE)
        self._reserved: list[BlockWriter] = []

    @property
    def length(self) -> int:
        return self._end.offset

    def add(self, name: str, array: Array, part: int = 0) -> Section:
        return self.add_pieces(name, array.dtype, [array], part)

    def add_pieces(
        self, name: str, dtype: np.dtype[np.generic], pieces: Iterable[Array], part: int = 0
    ) -> Section:
        self._align()
        section = OpenSection(self._end, name, dtype, part)
        for piece in pieces:
            section.append(piece)
        self.sections.append(section.so_far())
        return self.sections[-1]

    @contextmanager
    def side_by_side(
        self, shapes: dict[str, tuple[str, int]], part: int
    ) -> Iterator[list[OpenSection]]:
        """Reserve sections of known types and lengths. The caller must fill them, in any order."""
        sections = []
        for name, (kind, length) in shapes.items():
            self._align()
            size = length * np.dtype(kind).itemsize
            self._reserved.append(BlockWriter(self.file, self.length, size))
            sections.append(OpenSection(self._reserved[-1], name, np.dtype(kind), part))
            self._end.skip(size)
        yield sections
        self._flush()
        self._reserved.clear()
        self.sections += [section.so_far() for section in sections]

    def read_back(self, section: Section) -> Array:
        return np.frombuffer(self._mapped()[section.extent], section.type)

    def sync(self) -> None:
        os.fsync(self.file.fileno())

    def finish(self, settings: dict[str, str]) -> int:
        """Write the page checksums, the directory and the header. Return the file's length."""
        self._align()
        sums = page_sums(self._mapped()[: self.length], self.sections)
        self.add_pieces(PAGE_SUMS, np.dtype(np.uint64), sums)
        offset = self.length
        header, directory = pack(self.sections, settings, offset)
        self._flush()
        write_at(self.file, offset, directory)
        write_at(self.file, 0, header)
        return offset + len(directory)

    def _align(self) -> None:
        self._end.append(bytes(-self.length % (PAGE if self.length > LARGE else ALIGNMENT)))

    def _mapped(self) -> memoryview:
        self._flush()
        return map_file(self.file.fileno(), random=False)

    def _flush(self) -> None:
        for blocks in *self._reserved, self._end:
            blocks.flush()
