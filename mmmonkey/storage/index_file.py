"""An open index file, whose sections are memory-mapped arrays."""

import os
from collections.abc import Iterable
from functools import cached_property, partial
from hashlib import sha256

import numpy as np

from ..errors import DamagedIndexError, ForeignFileError, NewerIndexError
from ..messages import option
from ..support._pages import Pages
from ..support.argument_checks import PathLike
from ..support.arrays import Array
from ..support.failures import Stored, file_errors, parsing
from ..support.system.files import open_to_read
from ..support.system.memory_map import map_file
from ..support.threads import in_parallel, slices
from ..support.zstd_frames import decompress
from .header import CHECKSUM_SIZE, HEADER_SIZE, MAGIC, REQUIRED, Section, unpack
from .page_sums import pages_of
from .schema import SECTIONS, SUCCESSORS, Settings
from .tokenizer_identity import are_one_tokenizer

SIDE_FILE = "side_file"  # a setting that only side files have


def is_index(path: PathLike) -> bool:
    if not os.path.isfile(path):
        return False
    with file_errors("read", path), open(path, "rb") as file:
        return file.read(len(MAGIC)) == MAGIC


class IndexFile:
    """A mapped index file. Its mappings live as long as any array from them, so none can dangle."""

    def __init__(self, path: str) -> None:
        self.path = path
        with file_errors("open", path), open(path, "rb", opener=open_to_read) as file:
            # A look-up wants only the page that it touches; a scan wants read-ahead.
            self._for_lookups = map_file(file.fileno(), random=True)
            self._for_scans = map_file(file.fileno(), random=False)
        self.size = len(self._for_scans)
        self.directory = unpack(self._for_lookups, path)
        if SIDE_FILE in self.directory.settings:
            raise ForeignFileError(f"{path} holds a model's statistics, and is not an index.")
        for section in self.directory.sections:
            if section.flags & REQUIRED and section.name not in SECTIONS:
                raise NewerIndexError(
                    f"{path} is newer than this mmmonkey, which does not know its section"
                    f" {section.name!r}; upgrade mmmonkey."
                )
        self.is_compact = any(section.name in SUCCESSORS for section in self.directory.sections)
        with parsing(path, "its settings"):
            self.settings = Settings.from_text(self.directory.settings)
        with parsing(path, "its pages' sums"):
            self._lookup_pages = self._pages_of(self._for_lookups, None)

    @cached_property
    def _scan_pages(self) -> Pages:
        return self._pages_of(self._for_scans, self._lookup_pages)

    def _pages_of(self, data: memoryview, twin: Pages | None) -> Pages:
        return pages_of(data, self.directory.sections, partial(DamagedIndexError, self.path), twin)

    def pages(self, *, scan: bool) -> Pages:
        return self._scan_pages if scan else self._lookup_pages

    def arrays(self, *, scan: bool) -> dict[int, dict[str, Array]]:
        """Return the known sections, by part and name. The caller verifies them with `pages`."""
        data = self._for_scans if scan else self._for_lookups
        arrays: dict[int, dict[str, Array]] = Stored()
        for section in self.directory.sections:
            if section.name in SECTIONS:
                array = np.frombuffer(data[section.extent], section.type)
                arrays.setdefault(section.part, Stored())[section.name] = array
        return arrays

    def differs_from(self, other: "IndexFile") -> str | None:
        """Name a rule by which the two files would tokenize a text differently, if any."""
        theirs = other._token_rules()
        for rule, own in self._token_rules().items():
            if own != theirs[rule]:
                return rule
        # Equal checksums save decompressing them, but one tokenizer can be serialized in many ways.
        if self._tokenizer_checksums() == other._tokenizer_checksums():
            return None
        return None if self.has_tokenizer(other.tokenizer() or "") else "tokenizer"

    def tokenizer(self) -> str | None:
        """Return the JSON of the file's tokenizer, if it has one."""
        with parsing(self.path, "its tokenizer"):
            frame = self.arrays(scan=True)[0].get("tokenizer")
            return None if frame is None else decompress(frame).decode()

    def has_tokenizer(self, description: str) -> bool:
        own = self.tokenizer()
        with parsing(self.path, "its tokenizer", is_json=True):
            return own is not None and are_one_tokenizer(own, description)

    def _token_rules(self) -> dict[str, object]:
        flags = "lowercase", "verbatim", "spaces", "glyphs", "punctuation"
        return {
            "unit": self.settings.unit,
            **{option(flag): getattr(self.settings, flag) for flag in flags},
        }

    def _tokenizer_checksums(self) -> list[bytes]:
        return [s.checksum for s in self.directory.sections if s.name == "tokenizer"]

    def check_sections(self, sections: Iterable[Section], threads: int) -> None:
        longest_first = sorted(sections, key=lambda section: -section.length)
        list(in_parallel(partial(self._check_section, self._for_scans), longest_first, threads))

    def check_pages(self) -> None:
        self._scan_pages.check_all()

    def check_stretches(self) -> None:
        """Verify the `stretch` sections by their own checksums, so opening reads no page sums."""
        for section in self.directory.sections:
            if section.name == "stretch":
                self._check_section(self._for_lookups, section)

    def check_coverage(self, positions: int) -> None:
        """Check that the parts are contiguous, and cover all the positions."""
        parts = self.arrays(scan=True)
        stretches = (parts[number]["stretch"].tolist() for number in range(1, len(parts)))
        starts, stops = zip(*stretches, strict=True)
        if (*starts, positions) != (0, *stops):
            raise DamagedIndexError(self.path, "its parts do not cover its tokens")

    def _check_section(self, data: memoryview, section: Section) -> None:
        digest = sha256()
        for piece in slices(section.length, 1 << 24):
            digest.update(data[section.extent][piece])
        if digest.digest()[:CHECKSUM_SIZE] != section.checksum:
            fault = f"its section {section.name!r} does not match its checksum"
            raise DamagedIndexError(self.path, fault)

    def check_padding(self) -> None:
        sections = self.directory.sections
        ends = [HEADER_SIZE, *(section.extent.stop for section in sections)]
        starts = [*(section.offset for section in sections), self.directory.offset]
        for end, start in zip(ends, starts, strict=True):
            if np.frombuffer(self._for_scans[end:start], np.uint8).any():
                raise DamagedIndexError(self.path, f"the padding at byte {end:,} is not zero")
