"""One file's sections, put together as the objects that answer questions."""

import json
import os
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import DamagedIndexError
from ..storage.labels import LabelReader
from ..storage.reading import IndexFile
from ..storage.schema import PART_SECTIONS
from ..suffixes._part import TOKEN_PADDING, Part, Parts
from ..support._pages import Checked
from ..support.arrays import Array
from ..support.failures import parsing
from ..text.rules import Rules
from ..text.units import codec_for
from ._windows import Windows
from .results import Document, Hit

METADATA = json.JSONDecoder(parse_constant=lambda _: None)  # version 1 may hold NaN


class Layer:
    """The arrays and the parts, through one of the file's two mappings."""

    def __init__(self, file: IndexFile, *, scan: bool) -> None:
        sections, pages = file.arrays(scan=scan), file.pages(scan=scan)
        whole = sections.pop(0)
        parts = [sections[number] for number in range(1, len(sections) + 1)]
        self.arrays, *self.columns = (
            {name: Checked(array, pages) for name, array in some.items()}
            for some in (whole, *parts)
        )
        self.tokens, self.document_starts = self.arrays["tokens"], self.arrays["document_starts"]
        self.stretches: list[list[int]] = [part["stretch"].tolist() for part in parts]
        corpus = whole["tokens"], whole["document_starts"], file.settings.order
        self.each_part = [
            Part(*corpus, *map(part.__getitem__, PART_SECTIONS), pages=pages) for part in parts
        ]
        self.parts = Parts(self.each_part)


class Member:
    def __init__(self, file: IndexFile, first_document: int, first_position: int) -> None:
        self.first_document, self.first_position = first_document, first_position  # in its corpus
        self.file, self.settings = file, file.settings
        self.location = os.path.abspath(file.path)
        self.rules = Rules.of(self.settings, file.path)
        file.check_stretches()
        with parsing(file.path, "its sections"):
            self.rules.check_stored()
            self.lookup = layer = Layer(file, scan=False)
            self.codec = codec_for(self.rules, layer.arrays, self.settings.symbols)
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
        """In its own symbols. The first part's text is the whole file's."""
        return Windows(Parts(self.lookup.each_part[:1]), np.zeros(1, np.int64))

    def position_of(self, part: int, row: int) -> int:
        [position] = self.lookup.each_part[part].positions(row, row + 1)
        return self.lookup.stretches[part][0] + int(position)

    def document(self, number: int) -> Document:
        start, stop = self.lookup.document_starts[number : number + 2].tolist()
        text = self.codec.excerpt(self.scan.tokens[start : stop - 1])
        return Document(text, *self.origin(number))

    def origin(self, document: int) -> tuple[str, int, dict[str, Any]]:
        """A document's source, first line and metadata."""
        line = int(self.lookup.arrays["document_lines"][document])
        with parsing(self.file.path, "its sources and metadata"):
            source, metadata = (reader.label(document) for reader in self._labels)
            return os.fsdecode(source), line, METADATA.decode(metadata.decode()) if metadata else {}

    def documents_at(self, positions: Array) -> Array:
        """The document that holds each of some ascending positions."""
        starts = self.lookup.document_starts.view(np.int64)
        documents = starts.searchsorted(positions, "right") - 1
        if len(documents) and not 0 <= documents.min() <= documents.max() < self.documents:
            raise self.damage()
        return documents

    def hit(self, position: int, length: int, width: int) -> Hit:
        starts = self.lookup.document_starts
        document = int(starts.searchsorted(np.uint64(position), "right")) - 1
        if not 0 <= document < self.documents:
            raise self.damage()
        start, stop = starts[document : document + 2].tolist()
        if not start <= position < stop <= self.tokens + self.documents:
            raise self.damage()
        source, line, metadata = self.origin(document)
        if (breaks := self.lookup.arrays.get("line_breaks")) is not None:
            first, last = breaks.searchsorted(np.array([start, position + 1], breaks.dtype))
            line += int(last - first)
        left = max(position - width, start)
        symbols = self.lookup.tokens[left : min(position + length + width, stop - 1)]
        texts = self.codec.in_context(symbols, position - left, position - left + length)
        return Hit(self.first_document + document, source, line, position - start, *texts, metadata)

    @cached_property
    def _labels(self) -> list[LabelReader]:
        return [LabelReader(self.lookup.arrays, name) for name in ("sources", "metadata")]
