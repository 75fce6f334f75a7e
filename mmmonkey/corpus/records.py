"""Files of records: JSON Lines, CSV, TSV and Parquet."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from ..errors import InputError, file_errors, first_line, import_extra
from .documents import Record, tidy_record
from .files import STANDARD_INPUT, Source
from .rules import BYTE_ORDER_MARK, Rules

RECORD_LIMIT = 256 << 20  # characters
NESTING_LIMIT = 500
FIELDS_SHOWN = 20
PARQUET_BATCH = 1 << 20  # bytes

# A record's line (or row) and its fields.
Numbered = tuple[int, dict[str, Any]]


def records(
    rows: Iterable[Numbered], source: Source, field: str, rules: Rules, errors: str
) -> Iterator[Record]:
    """Take each row's text, and keep its other fields as metadata."""
    dump = json.JSONEncoder(separators=(",", ":"), default=str).encode
    for line, fields in rows:
        if field not in fields:
            raise _missing(field, fields, f"{source}, line {line:,},")
        text = fields.pop(field)
        if not isinstance(text, str) and text is not None:
            raise InputError(
                f"{source}, line {line:,}, has {type(text).__name__} instead of text in its field"
                f" {field!r}; choose another with --field."
            )
        metadata = dump(fields).encode() if fields else b""
        yield Record(tidy_record(text or "", rules, errors, source, line), line, metadata)


def json_rows(blocks: Iterable[str], source: Source) -> Iterator[Numbered]:
    decode = json.JSONDecoder().decode
    for number, line in enumerate(lines_of(blocks, source), source.first_line):
        line = line.removeprefix(BYTE_ORDER_MARK)
        if not line or line.isspace():
            continue
        try:
            fields = decode(line)
            if line.count("[") + line.count("{") > NESTING_LIMIT:
                _check_nesting(fields)
        except ValueError as error:
            fault = (
                f"{error.msg.removesuffix(' at')} at column {error.colno}"
                if isinstance(error, json.JSONDecodeError)
                else first_line(error)
            )
            raise InputError(
                f"{source}, line {number:,}, is not a JSON object on one line ({fault})."
            ) from None
        except RecursionError:
            raise InputError(
                f"{source}, line {number:,}, is nested more than {NESTING_LIMIT} deep."
            ) from None
        if not isinstance(fields, dict):
            raise InputError(
                f"{source}, line {number:,}, is not a JSON object; JSON Lines has one on each line."
            )
        yield number, fields


def table_rows(blocks: Iterable[str], source: Source, field: str, form: str) -> Iterator[Numbered]:
    """Rows under a header. A CSV file is separated by whatever sets `field` apart in its header."""
    csv.field_size_limit(max(csv.field_size_limit(), RECORD_LIMIT))
    lines = chain.from_iterable(io.StringIO(f"{line}\n", "") for line in lines_of(blocks, source))
    before, top = 0, next(lines, "").removeprefix(BYTE_ORDER_MARK)
    while top and not top.removeprefix("sep=").strip(" \t\r\n,;"):
        before, top = before + 1, next(lines, "")
    if not top:
        return
    line = before + 1
    try:
        delimiters = ",;\t" if form == "csv" else "\t,;"
        fitting = (d for d in delimiters if field in _header(top, d, field))
        delimiter = next(fitting, max(delimiters, key=top.count))
        reader = csv.reader(
            chain([top], lines),
            delimiter=delimiter,
            quoting=csv.QUOTE_NONE if form == "plain-tsv" else csv.QUOTE_MINIMAL,
            skipinitialspace=f"{delimiter} " in top,
            strict=True,
        )
        names = _names(next(reader), field)
        if names.count(field) != 1:
            raise _missing(field, names, f"{source}, whose header must be line {line:,},")
        line = before + reader.line_num + 1
        for cells in reader:
            if any(map(str.strip, cells[len(names) :])):
                raise csv.Error("it has more cells than the header has names")
            if any(map(str.strip, cells)):
                if len(cells) <= names.index(field):
                    raise csv.Error(f"it ends before the column {field!r}")
                yield line, {name: cell for name, cell in zip(names, cells, strict=False) if name}
            elif len(cells) >= len(names):
                yield line, {field: None}
            line = before + reader.line_num + 1
    except csv.Error as error:
        hint = "; if its quotation marks are only text, use --format plain-tsv" * (form == "tsv")
        raise InputError(
            f"{source}, line {line:,}, is not a row of the table ({error}){hint}."
        ) from None


def parquet_rows(source: Source, field: str, advance: Callable[[int], None]) -> Iterator[Numbered]:
    pyarrow = import_extra("pyarrow", "parquet")
    with _parquet_file(source) as file:
        if field not in file.schema_arrow.names:
            raise _missing(field, file.schema_arrow.names, str(source))
        # Python has no time that holds nanoseconds, and metadata keeps times as text anyway.
        schema = pyarrow.schema(
            column.with_type(pyarrow.string())
            if pyarrow.types.is_timestamp(column.type)
            else column
            for column in file.schema_arrow
        )
        line = source.first_line
        for number in source.share or range(file.num_row_groups):
            group = file.metadata.row_group(number)
            size = max(group.num_rows * PARQUET_BATCH // (group.total_byte_size + 1), 1)
            for batch in file.iter_batches(min(size, 1024), [number], use_threads=False):
                yield from enumerate(batch.cast(schema).to_pylist(), line)
                line += len(batch)
            advance(source.size() // file.num_row_groups)


def parquet_row_counts(source: Source) -> list[int]:
    with _parquet_file(source) as file:
        return [file.metadata.row_group(number).num_rows for number in range(file.num_row_groups)]


@contextmanager
def _parquet_file(source: Source) -> Iterator[Any]:
    pyarrow, parquet = (import_extra(name, "parquet") for name in ("pyarrow", "pyarrow.parquet"))
    if source.path == STANDARD_INPUT:
        raise InputError("Parquet cannot be read from standard input; give the file's name.")
    with file_errors("read", source), source.path.open("rb") as raw:
        try:
            # With a buffer size it reads a page at a time, instead of a whole row group.
            yield parquet.ParquetFile(
                raw, buffer_size=PARQUET_BATCH, pre_buffer=False, page_checksum_verification=True
            )
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            raise InputError(
                f"{source} is not a whole Parquet file ({first_line(error)})."
            ) from None


def lines_of(blocks: Iterable[str], source: Source) -> Iterator[str]:
    """Cut only at line feeds: other line separators may stand inside a JSON string."""
    held: list[str] = []
    size, number = 0, source.first_line
    for block in blocks:
        first, *others = block.split("\n")
        held.append(first)
        size += len(first)
        if size > RECORD_LIMIT:
            raise InputError(
                f"{source}, line {number:,}, is longer than the {RECORD_LIMIT:,} characters that a"
                " record may have."
            )
        if others:
            yield "".join(held)
            yield from others[:-1]
            held, size, number = [others[-1]], len(others[-1]), number + len(others)
    if size:
        yield "".join(held)


def _check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(NESTING_LIMIT + 1):
        containers = (item for item in level if isinstance(item, (dict, list)))
        inside = [item.values() if isinstance(item, dict) else item for item in containers]
        if not inside:
            return
        level = list(chain.from_iterable(inside))
    raise RecursionError


def _header(line: str, delimiter: str, field: str) -> list[str]:
    return _names(next(csv.reader([line], delimiter=delimiter)), field)


def _names(cells: list[str], field: str) -> list[str]:
    """A header as typed, where case and blanks do not keep a column from being `field`."""
    names = [cell.strip() for cell in cells]
    if field in names:
        return names
    return [field if name.casefold() == field.casefold() else name for name in names]


def _missing(field: str, names: Iterable[str], place: str) -> InputError:
    listed = [repr(name[:60]) for name in names]
    shown = ", ".join(listed[:FIELDS_SHOWN] + ["..."] * (len(listed) > FIELDS_SHOWN)) or "none"
    fault = "more than one" if repr(field) in listed else "no"
    return InputError(f"{place} has {fault} field {field!r}; choose with --field from: {shown}.")
