"""Converting the records of any format to documents: their text or ids, and their metadata."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, AnyStr, NamedTuple

import numpy as np

from ..errors import InputError, WrongTypeError
from ..messages import option
from ..support.failures import first_line
from ..text._characters import count_line_feeds
from ..text.batch import BLANK_LINE, Batch
from ..text.batch_drafts import Draft
from ..text.document_cutter import Record, record_drafts, tidy_record, utf8_of
from ..text.originals.given_spans import trimmed_field
from ..text.rules import Rules
from .field_paths import choices, has, is_ids, take
from .id_reader import IdRecord, as_ids, id_record_batches
from .json_text import exact_json, split_metadata
from .record_shapes import (
    ABSENT,
    BYTES,
    IDS,
    MIXED,
    NUMBER,
    TEXT,
    FieldPiece,
    Header,
    framing,
    header_of,
    piece_of,
    shape_of,
    usual_shape,
)
from .source_file import Source

RECORD_LIMIT = 256 << 20  # characters

# A row is a record's line or number; the record, which we may change; the paths of its text; its
# format's note on it, as JSON; and the raw record, as that format's library holds it. The record is
# None for framing, which is any part of the file outside the records.
RecordRow = tuple[int, Mapping[str, Any] | None, tuple[str, ...], bytes, Any]


class RecordLacksFieldError(InputError):
    """One record lacks a field, which others in its file may have."""


class RecordTable(NamedTuple):
    """Rows that share a header."""

    header: Header
    rows: Iterable[RecordRow]


def framing_row(note: bytes = b"", line: int = 1) -> RecordRow:
    return line, None, (), note, None


def usual_unit(rows: Iterable[RecordRow], text_unit: str = "char") -> str:
    """Return the default unit for the first value that is not null: id, byte or `text_unit`."""
    for _, record, paths, *_ in rows:
        for value in (take(record, paths[0])[0] or [""]) if paths else ():
            if value is not None:
                return "id" if is_ids(value) else "byte" if isinstance(value, bytes) else text_unit
    return text_unit


@dataclass(frozen=True)
class RecordReader:
    source: Source
    rules: Rules
    encoding: str
    errors: str
    separator: int | None
    # If true, a document's metadata becomes a pair: a list of each piece's tidied length, original
    # length (in bytes) and path; and then the metadata proper.
    marks_pieces: bool = False

    @property
    def takes_plain_text(self) -> bool:
        """Return whether a field that is one string becomes a document just by being tidied."""
        return self.rules.traits.takes_text and not self.marks_pieces

    def header(self, header: Header, *, of_ids: bool = False) -> bytes:
        more = {name: value for name, value in header.items() if name != "format"}
        if of_ids:
            return header_of(header["format"], "line", **more, ids=True, separator=self.separator)
        return header_of(header["format"], self.rules.cuts_at, **more)

    def batches(self, table: RecordTable) -> Iterator[Draft]:
        source, rules = self.source, self.rules
        same: Any
        for kind, same in groupby(self._records(table.rows), type):
            header = self.header(table.header, of_ids=kind is IdRecord)
            if kind is IdRecord:
                yield from map(_recounted, id_record_batches(same, self.separator, source, header))
            else:
                for make in record_drafts(same, rules, source.name, header, self.errors, source):
                    yield lambda make=make: map(_recounted, make())  # type: ignore[misc]

    def _records(self, rows: Iterable[RecordRow]) -> Iterator[Record | IdRecord]:
        is_usual = self.takes_plain_text
        for line, record, paths, note, raw in rows:
            if record is None:
                yield self._blank(line, b"", framing(note), raw)
                continue
            text = record.get(key := paths[0])
            if is_usual and type(text) is str and len(paths) == 1 and type(record) is dict:
                position = list(record).index(key)  # nearly every corpus takes this fast path
                del record[key]
                metadata, exact = self._metadata(record, line) if record else (b"", {})
                shape = usual_shape(key, position, note, exact_json(exact) if exact else b"")
                yield Record(utf8_of(text), line, metadata, shape, raw)
            else:
                yield from self._documents(line, record, paths, note, raw)

    def _documents(
        self, line: int, record: Mapping[str, Any], paths: tuple[str, ...], note: bytes, raw: Any
    ) -> Iterator[Record | IdRecord]:
        texts: list[tuple[bytes, bytes, str]] = []  # tidied text, original text, and path
        runs: list[tuple[Any, str]] = []
        fields, rest = [], record
        for path in paths:
            values, rest, holes = take(rest, path, as_text=True)
            if not values and self.marks_pieces and any(has(record, each) for each in paths):
                continue  # a test item uses the fields that it has
            if not values:
                raise RecordLacksFieldError(
                    f"{self._place(line)} has no field {path!r}; choose with {option('field')}"
                    f" from: {choices(record)}."
                )
            pieces: list[FieldPiece] = []
            for value in values:
                if isinstance(value, (str, bytes, int, float)) and self.rules.traits.takes_text:
                    tidied, given, piece = self._piece(value, line)
                    if tidied:
                        texts.append((tidied, given, path))
                elif is_ids(value) and self.rules.traits.takes_ids:
                    runs.append((run := as_ids(value, self._place(line)), path))
                    piece = piece_of(int(np.count_nonzero(run == self.separator)), IDS, "")
                elif (piece := value) is not None:
                    raise self._wrong_value(value, path, record, self._place(line))
                pieces.append(piece)
            fields.append([holes, pieces])
        _forget_last_count(fields)
        metadata, exact = self._metadata(rest, line)
        shape = shape_of(fields, exact_json(exact) if exact else b"", note)
        if runs and texts:  # text and ids become separate documents, and cannot be rejoined
            shape = MIXED
        if runs and self.marks_pieces:
            for run, path in runs:
                yield IdRecord([run], line, self._marked(metadata, [(b"", b"", path)]), shape)
        elif runs:
            yield IdRecord([run for run, _ in runs], line, metadata, shape, raw)
        if texts:
            tidied, given = map(BLANK_LINE.join, list(zip(*texts, strict=True))[:2])
            yield Record(given, line, self._marked(metadata, texts), shape, raw, tidied)
        elif not runs:
            yield self._blank(line, self._marked(metadata, []), shape, raw)

    def _blank(self, line: int, metadata: bytes, shape: bytes, raw: Any) -> Record | IdRecord:
        if self.rules.traits.takes_text:
            return Record(b"", line, metadata, shape, raw, b"")
        return IdRecord([np.empty(0, np.int64)], line, metadata, shape, raw)

    def _place(self, line: int) -> str:
        return f"{self.source}, line {line:,},"

    def _wrong_value(self, value: Any, path: str, record: object, place: str) -> InputError:
        if is_ids(value):
            return InputError(
                f"{place} has numbers instead of text in its field {path!r}; if they are ids, read"
                f" them with {option('unit', 'id')} or {option('tokenizer')}."
            )
        wanted = "text" if self.rules.traits.takes_text else "ids"
        return InputError(
            f"{place} has {type(value).__name__} instead of {wanted} in its field {path!r}; choose"
            f" with {option('field')} from: {choices(record)}."
        )

    def _metadata(self, fields: Mapping[str, Any], line: int) -> tuple[bytes, dict[str, Any]]:
        try:
            return split_metadata(fields)
        except (TypeError, ValueError, RecursionError) as error:  # the caller's own objects
            raise WrongTypeError(
                f"{self._place(line)} has a field that cannot be kept as JSON"
                f" ({first_line(error)})."
            ) from None

    def _marked(self, metadata: bytes, texts: list[tuple[bytes, bytes, str]]) -> bytes:
        if not self.marks_pieces:
            return metadata
        pieces = [(len(tidied), len(given), path) for tidied, given, path in texts]
        return b"[%b,%b]" % (exact_json(pieces), metadata or b"{}")

    def _piece(self, value: str | bytes | float, line: int) -> tuple[bytes, bytes, FieldPiece]:
        """Return a value's tidied text, its original text, and its entry in the record's shape."""
        kind = TEXT
        if isinstance(value, (int, float)):
            if value != value:  # pandas has NaN for a missing text
                return b"", b"", piece_of(ABSENT, NUMBER, "NaN")
            value, kind = exact_json(value).decode(), NUMBER
        elif isinstance(value, bytes):
            if self.rules.traits.is_raw:
                return value, value, piece_of(value.count(b"\n") if value else ABSENT, BYTES, "")
            try:
                value, kind = value.decode(self.encoding, self.errors), self.encoding
            except UnicodeError:
                raise InputError(
                    f"{self._place(line)} holds bytes that are not {self.encoding} text; name their"
                    f" {option('encoding')}, or use {option('unit', 'byte')}."
                ) from None
        if not (tidied := tidy_record(value, self.rules, self.errors, self.source, line)):
            return b"", b"", piece_of(ABSENT, kind, value)
        whole = utf8_of(value)
        given = trimmed_field(whole, self.rules)
        return tidied, given, piece_of(given.count(b"\n"), kind, whole[len(given) :].decode())


def _recounted(batch: Batch) -> Batch:
    """Subtract framing from the count of skipped records: it has no text, but is no record."""
    shapes = batch.records.shapes if batch.skipped and batch.records else ()
    framings = sum(not shape.startswith(b'{"fields"') for shape in shapes)
    return batch._replace(skipped=batch.skipped - framings)


def _forget_last_count(fields: list[list[Any]]) -> None:
    """Set the last piece's count of line feeds to 0, so that more shapes are identical.

    That piece runs to the end of the text and needs no count, and identical shapes take less space.
    """
    for _, pieces in reversed(fields):
        for number, piece in reversed(list(enumerate(pieces))):
            if isinstance(piece, int) and piece != ABSENT:
                pieces[number] = 0
                return
            if isinstance(piece, list) and piece[0] != ABSENT:
                piece[0] = 0
                return


def lines_of(blocks: Iterable[str], source: Source) -> Iterator[str]:
    """Yield lines, split only at line feeds, as JSON strings may hold other line separators."""
    for _, text in whole_lines(blocks, source):
        yield from text.split("\n")


def whole_lines(blocks: Iterable[AnyStr], source: Source) -> Iterator[tuple[int, AnyStr]]:
    """Yield groups of whole lines, less the last line feed, each with its first line's number."""
    held: list[Any] = []
    size, number = 0, source.first_line
    for block in blocks:
        feed = "\n" if isinstance(block, str) else b"\n"
        if (end := block.rfind(feed)) < 0:
            held.append(block)
            check_length(size := size + _characters(block), source, number)
            continue
        check_length(size + _characters(block[: block.find(feed)]), source, number)
        text, held = block[:0].join([*held, block[:end]]), [block[end + 1 :]]
        yield number, text
        size, number = _characters(held[0]), number + count_line_feeds(block)
    if any(held):
        yield number, held[0][:0].join(held)


def _characters(text: str | bytes) -> int:
    return len(text if isinstance(text, str) else text.decode(errors="replace"))


def check_length(size: int, source: Source, line: int) -> None:
    if size > RECORD_LIMIT:
        raise InputError(
            f"{source}, line {line:,}, is longer than the {RECORD_LIMIT:,} characters that a record"
            " may have."
        )
