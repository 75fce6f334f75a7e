"""Reading documents from memory: strings, arrays of ids or records."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import EmptyCorpusError, WrongTypeError
from ..support.argument_checks import several
from ..support.arrays import Array
from ..text.batch_drafts import Draft
from ..text.document_cutter import Record, record_drafts, utf8_of
from ..text.rules import Rules
from ..text.traits import TRAITS
from .id_reader import id_batches
from .options import ReadingOptions, fields_given, fields_wanted
from .record_reader import RecordReader, RecordRow, RecordTable, usual_unit
from .record_shapes import header_of
from .source_file import Source

IN_MEMORY = Source(Path("The corpus"), "")


class InMemory:
    """An iterable of documents, which can be read once. The first decides the type of them all."""

    def __init__(self, texts: Iterable[Any], options: ReadingOptions) -> None:
        numbered = enumerate(several("documents", texts), 1)
        if (first := next(numbered, None)) is None:
            raise EmptyCorpusError(0)
        self._numbered, self._options = chain([first], numbered), options
        self._are_records = isinstance(first[1], Mapping) or bool(fields_given(options))
        if self._are_records:
            self.usual_unit = usual_unit(_rows([first], fields_wanted(options)))
        elif isinstance(first[1], bytes):
            self.usual_unit = "byte"
        else:
            self.usual_unit = "char" if isinstance(first[1], str | None) else "id"
        self._are_ids = TRAITS[self.usual_unit].takes_ids

    def batches(self, rules: Rules) -> Iterable[Draft]:
        options = self._options
        errors, separator = options["errors"], options["separator"]
        if self._are_records:
            rows = _rows(self._numbered, fields := fields_wanted(options))
            reader = RecordReader(IN_MEMORY, rules, options["encoding"], errors, separator)
            return reader.batches(RecordTable({"format": "mappings", "fields": fields}, rows))
        if not rules.traits.takes_text or (rules.traits.takes_ids and self._are_ids):
            return id_batches(_id_arrays(self._numbered), separator, IN_MEMORY)
        records, header = _records(self._numbered, rules), header_of("strings", rules.cuts_at)
        return record_drafts(records, rules, IN_MEMORY.name, header, errors, IN_MEMORY)


def _rows(documents: Iterable[tuple[int, Any]], fields: tuple[str, ...]) -> Iterator[RecordRow]:
    for number, document in documents:
        if not isinstance(document, Mapping | None):
            raise WrongTypeError(f"Document {number} is {type(document).__name__}, not a mapping.")
        record = dict.fromkeys(fields) if document is None else document
        yield number, {str(key): value for key, value in record.items()}, fields, b"", None


def _id_arrays(documents: Iterable[tuple[int, Any]]) -> Iterator[tuple[Array, bool]]:
    for number, document in documents:
        try:
            array = np.asarray(document)
        except ValueError:
            array = np.array(None)
        if array.ndim != 1:
            raise WrongTypeError(f"Document {number} is not a list or a 1-D array of ids.")
        yield array, True


def _records(documents: Iterable[tuple[int, Any]], rules: Rules) -> Iterator[Record]:
    for number, document in documents:
        if isinstance(document, str | None):
            yield Record(utf8_of(document or ""), number)
        elif isinstance(document, bytes) and rules.traits.is_raw:
            yield Record(document, number, text=document)
        else:
            raise WrongTypeError(f"Document {number} is {type(document).__name__}, not text.")
