"""From the rows of any format to documents: their text or ids, and their metadata."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ..errors import InputError, WrongTypeError
from ..support.failures import first_line
from ..text._tidying import count_line_feeds
from ..text.batch import BETWEEN_FIELDS, Batch
from ..text.documents import Record, record_batches, record_of
from ..text.originals.cutting import joined_fields
from ..text.rules import Rules
from ..wording import option
from .fields import choices, is_ids, take
from .files import Source
from .ids import IdRecord, as_ids, id_record_batches

RECORD_LIMIT = 256 << 20  # characters

# A record's line or number, the record, which is ours to change, and the paths of its text.
Row = tuple[int, Mapping[str, Any], tuple[str, ...]]


def _plain(value: Any) -> Any:
    """What JSON has no type for."""
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


_dump = json.JSONEncoder(separators=(",", ":"), default=_plain, allow_nan=False).encode


def as_metadata(fields: Mapping[str, Any]) -> bytes:
    """JSON, which has null in place of NaN and the infinities."""
    if not fields:
        return b""
    try:
        return _dump(fields).encode()
    except ValueError:
        finite = json.loads(json.dumps(fields, default=_plain), parse_constant=lambda _: None)
        return _dump(finite).encode()


def usual_unit(rows: Iterable[Row]) -> str:
    """The one that suits the first value that is not null."""
    for _, record, paths in rows:
        for value in take(record, paths[0])[0] or [""]:
            if value is not None:
                return "id" if is_ids(value) else "byte" if isinstance(value, bytes) else "char"
    return "char"


@dataclass(frozen=True)
class RecordReader:
    source: Source
    rules: Rules
    encoding: str
    errors: str
    separator: int | None
    # A document's metadata is a pair: for each of its pieces, its length in bytes, tidied and as
    # given, and its path; and then the metadata proper.
    marks_pieces: bool = False

    @property
    def takes_plain_text(self) -> bool:
        """Whether a field that is one string is, once tidied, all of a document."""
        return self.rules.traits.takes_text and not self.marks_pieces

    def batches(self, rows: Iterable[Row]) -> Iterator[Batch]:
        same: Any
        for kind, same in groupby(self._records(rows), type):
            if kind is IdRecord:
                yield from id_record_batches(same, self.separator, self.source)
            else:
                yield from record_batches(same, self.rules, self.source.name)

    def _records(self, rows: Iterable[Row]) -> Iterator[Record | IdRecord]:
        source, rules, errors = self.source, self.rules, self.errors
        is_usual = self.takes_plain_text
        for line, record, paths in rows:
            text = record.get(paths[0])
            if is_usual and type(text) is str and len(paths) == 1 and type(record) is dict:
                del record[paths[0]]  # nearly every corpus goes this shorter way
                metadata = self._metadata(record, line) if record else b""
                yield record_of(text, rules, errors, source, line, metadata)
            else:
                yield from self._documents(line, record, paths)

    def _documents(
        self, line: int, record: Mapping[str, Any], paths: tuple[str, ...]
    ) -> Iterator[Record | IdRecord]:
        place = f"{self.source}, line {line:,},"
        texts, runs, rest = [], [], record
        pieces: list[tuple[int, int, str]] = []
        for path in paths:
            values, rest = take(rest, path)
            if not values:
                raise InputError(
                    f"{place} has no field {path!r}; choose with "
                    + option("field")
                    + f" from: {choices(record)}."
                )
            for value in values:
                if isinstance(value, (str, bytes)) and self.rules.traits.takes_text:
                    if (field := self._field(value, line)).text:
                        texts.append(field)
                        pieces.append((len(field.text), len(field.given), path))
                elif is_ids(value) and self.rules.traits.takes_ids:
                    runs.append((as_ids(value, place), path))
                elif value is not None:
                    raise self._wrong_value(value, path, record, place)
        metadata = self._metadata(rest, line)
        for run, path in runs:  # no id stands for a blank line, so each is a document
            yield IdRecord(run, line, self._marked(metadata, [(0, 0, path)]))
        metadata = self._marked(metadata, pieces)
        if not self.rules.traits.takes_text and not runs:
            yield IdRecord(as_ids([], place), line, metadata)
        elif texts or not runs:
            text = BETWEEN_FIELDS.encode().join(field.text for field in texts)
            given = joined_fields([field.given for field in texts], self.rules)
            yield Record(text, given, line, metadata)

    def _wrong_value(self, value: Any, path: str, record: object, place: str) -> InputError:
        if is_ids(value):
            return InputError(
                f"{place} has numbers instead of text in its field {path!r}; if they are ids, read"
                " them with " + option("unit", "id") + " or " + option("tokenizer") + "."
            )
        wanted = "text" if self.rules.traits.takes_text else "ids"
        return InputError(
            f"{place} has {type(value).__name__} instead of {wanted} in its field {path!r};"
            " choose with " + option("field") + f" from: {choices(record)}."
        )

    def _metadata(self, fields: Mapping[str, Any], line: int) -> bytes:
        try:
            return as_metadata(fields)
        except (TypeError, ValueError, RecursionError) as error:  # a program's own objects
            raise WrongTypeError(
                f"{self.source}, line {line:,}, has a field that cannot be kept as JSON"
                f" ({first_line(error)})."
            ) from None

    def _marked(self, metadata: bytes, pieces: list[tuple[int, int, str]]) -> bytes:
        if not self.marks_pieces:
            return metadata
        return b"[%b,%b]" % (_dump(pieces).encode(), metadata or b"{}")

    def _field(self, value: str | bytes, line: int) -> Record:
        if isinstance(value, bytes):
            if self.rules.traits.is_raw:
                return Record(value, value, line)
            try:
                value = value.decode(self.encoding, self.errors)
            except UnicodeError:
                raise InputError(
                    f"{self.source}, line {line:,}, holds bytes that are not {self.encoding} text;"
                    " name their " + option("encoding") + ", or use " + option("unit", "byte") + "."
                ) from None
        return record_of(value, self.rules, self.errors, self.source, line)


def lines_of(blocks: Iterable[str], source: Source) -> Iterator[str]:
    """Cut only at line feeds: other line separators may stand inside a JSON string."""
    for _, text in whole_lines(blocks, source):
        yield from text.split("\n")


def whole_lines(blocks: Iterable[str], source: Source) -> Iterator[tuple[int, str]]:
    """Some lines at a time, without the last one's line feed, after the first one's number."""
    held: list[str] = []
    size, number = 0, source.first_line
    for block in blocks:
        lines, feed, rest = block.rpartition("\n")
        size += block.find("\n") if feed else len(block)
        check_length(size, source, number)
        if feed:
            text, held, size = "".join([*held, lines]), [], len(rest)
            yield number, text
            number += count_line_feeds(block)
        held.append(rest)
    if size:
        yield number, "".join(held)


def check_length(size: int, source: Source, line: int) -> None:
    if size > RECORD_LIMIT:
        raise InputError(
            f"{source}, line {line:,}, is longer than the {RECORD_LIMIT:,} characters that a record"
            " may have."
        )
