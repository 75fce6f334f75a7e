"""The reader of one index file, which assembles its sections into searchable objects."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import DamagedIndexError
from ...storage.index_file import IndexFile
from ...storage.labels import LabelReader
from ...storage.schema import PART_SECTIONS
from ...suffixes._part import TOKEN_PADDING, Part, Parts
from ...support._pages import Checked
from ...support.arrays import Array
from ...support.failures import Stored, parsing
from ...text.originals._speller import Speller
from ...text.originals.stored_text import SECTION, NoOriginals, Originals, originals_in
from ...text.originals.token_alignment import as_shown
from ...text.rules import Rules
from ...text.units import codec_for
from ._token_windows import Windows
from .results import Document

METADATA = json.JSONDecoder(parse_constant=lambda _: None)  # version 1 may hold NaN
ORIGINAL_TEXT, LABELS = "its original text", "its sources and metadata"  # as errors name them
OUTLINE = "its outline"
TEXT_BLOCK = 1 << 16  # positions


def parse_object(label: bytes) -> dict[str, Any]:
    if not isinstance(metadata := METADATA.raw_decode(label.decode())[0] if label else {}, dict):
        raise ValueError("it is no object")
    return metadata


class Layer:
    """A file's arrays and parts, through one of its two mappings: for look-ups or for scans."""

    def __init__(self, file: IndexFile, *, scan: bool) -> None:
        sections, pages = file.arrays(scan=scan), file.pages(scan=scan)
        whole, parts = sections[0], [sections[number] for number in range(1, len(sections))]
        self.arrays, *self.columns = (
            Stored({name: Checked(array, pages) for name, array in some.items()})
            for some in (whole, *parts)
        )
        self.stretches: list[list[int]] = [part["stretch"].tolist() for part in parts]
        self.each_part: Sequence[Part]
        if file.is_compact:
            from ...suffixes.compact.compact_sections import open_compact

            self.each_part, stand_ins = open_compact(sections, pages)
            self.arrays |= stand_ins
        else:
            corpus = whole["tokens"], whole["document_starts"], file.settings.order
            self.each_part = [
                Part(*corpus, *map(part.__getitem__, PART_SECTIONS), pages=pages) for part in parts
            ]
        self.tokens, self.document_starts = self.arrays["tokens"], self.arrays["document_starts"]
        self.parts = Parts(self.each_part)


class FileReader:
    def __init__(self, file: IndexFile, first_document: int, first_position: int) -> None:
        self.first_document, self.first_position = first_document, first_position  # in its corpus
        self.file, self.settings = file, file.settings
        self.location = os.path.abspath(file.path)
        self.rules = Rules.of(self.settings, file.path)
        file.check_stretches()
        with parsing(file.path, "its sections"):
            self.rules.check_stored()
            self.lookup = layer = Layer(file, scan=False)
            self.codec = codec_for(self.rules, layer.arrays, self.settings.symbols, file.path)
            self.documents = len(layer.document_starts) - 1
            self.tokens = sum(map(len, layer.each_part))
            self._check_sizes()

    def _check_sizes(self) -> None:
        arrays, symbols = self.lookup.arrays, self.settings.symbols
        positions = self.tokens + self.documents
        breaks = arrays.get("line_breaks", self.lookup.document_starts)
        if (
            len(arrays["document_lines"]) != self.documents
            or len(self.lookup.tokens) != positions + TOKEN_PADDING
            or self.settings.longest_document > self.tokens
            or any(len(part["first_rows"]) != symbols + 2 for part in self.lookup.columns)
            or len(arrays.get("values", ())) not in (0, symbols)
            or len(arrays.get("spelling_bounds", ())) not in (0, symbols + 1)
            or np.iinfo(breaks.dtype).max < positions
        ):
            raise self.damage("the sizes of its sections disagree")

    def damage(self, fault: str = "its documents do not fit its tokens") -> DamagedIndexError:
        return DamagedIndexError(self.file.path, fault)

    @cached_property
    def scan(self) -> Layer:
        return Layer(self.file, scan=True)

    @cached_property
    def windows(self) -> Windows:
        """The reader of tokens around positions, in this file's own symbols and positions."""
        return Windows(self.lookup.parts, np.array([first for first, _ in self.lookup.stretches]))

    def position_of(self, part: int, row: int) -> int:
        [position] = self.lookup.each_part[part].positions(row, row + 1)
        return self.lookup.stretches[part][0] + int(position)

    @property
    def has_originals(self) -> bool:
        return SECTION in self.lookup.arrays

    @cached_property
    def originals(self) -> Originals | None:
        with parsing(self.file.path, ORIGINAL_TEXT):
            return originals_in(self.lookup.arrays, self.codec)

    @cached_property
    def originals_to_scan(self) -> Originals | None:
        with parsing(self.file.path, ORIGINAL_TEXT):
            return originals_in(self.scan.arrays, self.codec)

    def speller_to_scan(self) -> Speller:
        """Return a speller for one thread. Without the original text, it decodes the tokens."""
        return (self.originals_to_scan or self._no_originals).speller()

    @cached_property
    def _no_originals(self) -> Originals:
        return NoOriginals(self.scan.arrays, self.codec)

    def document(self, number: int) -> Document:
        start, stop = self.lookup.document_starts[number : number + 2].tolist()
        given = as_shown(b"".join(self._original_text(start, stop)))
        text = given or self.codec.excerpt(self.scan.tokens[start : stop - 1])
        return Document(text, *self.origin(number))

    def _original_text(self, start: int, stop: int) -> Iterator[bytes]:
        """Yield, in blocks, the original text of the document at these positions."""
        originals = self.originals_to_scan if stop - start > TEXT_BLOCK else self.originals
        if originals is None:
            return
        for first in range(start, stop, TEXT_BLOCK):
            with parsing(self.file.path, ORIGINAL_TEXT):
                pieces = originals.speller().texts(first, min(first + TEXT_BLOCK, stop))
            yield pieces[0] or b""

    def origin(self, document: int) -> tuple[str, int, dict[str, Any]]:
        """Return a document's source, first line and metadata."""
        [source], [metadata] = self.labels([document])
        return source, int(self.lookup.arrays["document_lines"][document]), metadata

    def labels(self, documents: list[int]) -> tuple[list[str], list[dict[str, Any]]]:
        """Return the sources and metadata of ascending documents. Repeats share one object."""
        with parsing(self.file.path, LABELS):
            sources, metadata = (reader.labels(documents) for reader in self._labels.values())
            names = {source: os.fsdecode(source) for source in set(sources)}
            each = dict(zip(documents, metadata, strict=True))
            parsed = {document: parse_object(label) for document, label in each.items()}
            return list(map(names.__getitem__, sources)), list(map(parsed.__getitem__, documents))

    def raw_labels(self, name: str, documents: Array) -> list[bytes]:
        """Return the undecoded "sources" or "metadata" of some ascending documents."""
        with parsing(self.file.path, LABELS):
            return self._labels[name].labels(documents)

    def has_key(self, key: str) -> bool:
        """Return whether any document's metadata has this key at its top level."""
        with parsing(self.file.path, "its metadata"):
            labels = self._labels["metadata"].holding(json.dumps(key).encode() + b":")
            return any(key in parse_object(label) for label in labels)

    def documents_at(self, positions: Array) -> Array:
        """Return the document that contains each position. The positions must be ascending."""
        starts = self.lookup.document_starts.view(np.int64)
        documents = starts.searchsorted(positions, "right") - 1
        if len(documents) and not 0 <= documents.min() <= documents.max() < self.documents:
            raise self.damage()
        return documents

    @cached_property
    def _labels(self) -> dict[str, LabelReader]:
        return {name: LabelReader(self.lookup.arrays, name) for name in ("sources", "metadata")}
