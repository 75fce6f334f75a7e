"""An index file's sections, put together as the objects that answer questions."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from .arrays import Array
from .corpus.rules import UNITS, Rules
from .corpus.units import codec_for
from .errors import DamagedIndexError, NewerIndexError, UsageError
from .kernel.part import TOKEN_PADDING, Part, Parts
from .storage.frames import labels_from
from .storage.reading import IndexFile
from .storage.schema import SECTIONS, Settings

COLUMNS = ("suffixes", "shared", "floors", "signed", "large", "first_rows", "keys")


class Layer:
    """The arrays and the parts, through one of the file's two mappings."""

    def __init__(self, sections: dict[int, dict[str, Array]], order: int) -> None:
        self.arrays = sections.pop(0)
        self.tokens = self.arrays["tokens"]
        self.columns = [sections[number] for number in range(1, len(sections) + 1)]
        self.origins: list[int] = self.arrays["parts"][: len(sections) + 1].tolist()
        self.each_part = [
            Part(self.tokens[origin:], order=order, **{name: columns[name] for name in COLUMNS})
            for origin, columns in zip(self.origins[:-1], self.columns, strict=True)
        ]
        self.parts = Parts(self.each_part)


class Contents:
    def __init__(self, path: str) -> None:
        self.file = IndexFile(path, SECTIONS)
        with self.distrusting():
            self.settings = Settings.from_text(self.file.directory.settings)
            self.rules = Rules(*self.settings[:4])
            if self.rules.unit not in (*UNITS, "tokenizer"):
                raise NewerIndexError(
                    f"{path} is newer than this mmmonkey, which does not know its unit"
                    f" {self.rules.unit!r}; upgrade mmmonkey."
                )
            self.lookup = Layer(self.file.arrays(scan=False), self.settings.order)
            self.codec = codec_for(self.rules, self.lookup.arrays, self.settings.symbols)
            self.document_starts = self.lookup.arrays["document_starts"]
            self.documents = len(self.document_starts) - 1
            self.tokens = sum(map(len, self.lookup.each_part))
            if (
                self.document_starts.dtype != "u8"
                or min(self.documents, self.tokens) < 1
                or len(self.lookup.arrays["document_lines"]) != self.documents
                or len(self.lookup.tokens) != self.tokens + self.documents + TOKEN_PADDING
                or self.settings.longest_document > self.tokens
            ):
                raise ValueError("the sizes of its sections disagree")

    @cached_property
    def scan(self) -> Layer:
        return Layer(self.file.arrays(scan=True), self.settings.order)

    def single_part(self, job: str) -> Part:
        """For the jobs that need all rows in one order."""
        if len(self.lookup.each_part) > 1:
            raise NewerIndexError(
                f"{self.file.path} has several parts, and this mmmonkey gives {job} for one only;"
                " upgrade mmmonkey."
            )
        return self.scan.each_part[0]

    def symbols_at(self, position: int, length: int) -> Array:
        """Up to `length` tokens, as far as the end of their document."""
        tokens = self.lookup.tokens[position : position + length]
        return tokens if tokens.all() else tokens[: tokens.argmin()]

    def labels(self, name: str, document: int) -> Iterator[bytes]:
        """The `sources` or the `metadata` of the documents from this one on."""
        with self.distrusting():
            arrays = self.scan.arrays
            yield from labels_from(arrays[name], arrays[f"{name}_frames"], document)

    @contextmanager
    def distrusting(self) -> Iterator[None]:
        """Only `verify` reads every byte, so other calls meet damage as values that do not fit."""
        try:
            yield
        except UsageError:
            raise
        except (LookupError, ValueError, TypeError, OverflowError, RecursionError) as error:
            fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise DamagedIndexError(self.file.path, fault) from error
