"""One file's sections, put together as the objects that answer questions."""

import json
import os
from functools import cached_property

from ..arrays import Array
from ..corpus.rules import Rules
from ..corpus.units import CODECS
from ..errors import NewerIndexError, distrusting
from ..kernel.part import TOKEN_PADDING, Part, Parts
from ..results import Document
from ..storage.labels import labels_from
from ..storage.reading import IndexFile
from ..storage.schema import PART_SECTIONS


class Layer:
    """The arrays and the parts, through one of the file's two mappings."""

    def __init__(self, sections: dict[int, dict[str, Array]], order: int) -> None:
        self.arrays = sections.pop(0)
        self.tokens, self.document_starts = self.arrays["tokens"], self.arrays["document_starts"]
        self.columns = [sections[number] for number in range(1, len(sections) + 1)]
        self.each_part = [
            Part(self.tokens, self.document_starts, order, **{n: columns[n] for n in PART_SECTIONS})
            for columns in self.columns
        ]
        self.parts = Parts(self.each_part)


class Member:
    def __init__(self, file: IndexFile) -> None:
        self.file, self.settings = file, file.settings
        self.rules = Rules(*self.settings[:4])
        if self.rules.unit not in CODECS:
            raise NewerIndexError(
                f"{file.path} is newer than this mmmonkey, which does not know its unit"
                f" {self.rules.unit!r}; upgrade mmmonkey."
            )
        with distrusting(file.path):
            self.lookup = layer = Layer(file.arrays(scan=False), self.settings.order)
            self.codec = CODECS[self.rules.unit](self.rules, layer.arrays, self.settings.symbols)
            self.documents = len(layer.document_starts) - 1
            self.tokens = sum(map(len, layer.each_part))
            if (
                len(layer.arrays["document_lines"]) != self.documents
                or len(layer.tokens) != self.tokens + self.documents + TOKEN_PADDING
                or self.settings.longest_document > self.tokens
                or any(
                    len(part["first_rows"]) != self.settings.symbols + 2 for part in layer.columns
                )
            ):
                raise ValueError("the sizes of its sections disagree")

    @cached_property
    def scan(self) -> Layer:
        return Layer(self.file.arrays(scan=True), self.settings.order)

    def document(self, number: int) -> Document:
        arrays = self.lookup.arrays
        start, stop = self.lookup.document_starts[number : number + 2].tolist()
        with distrusting(self.file.path):
            return Document(
                self.codec.passage(self.scan.tokens[start : stop - 1], None),
                os.fsdecode(next(labels_from(arrays, "sources", number))),
                int(arrays["document_lines"][number]),
                json.loads(next(labels_from(arrays, "metadata", number)) or "{}"),
            )
