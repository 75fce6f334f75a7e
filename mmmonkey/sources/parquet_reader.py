"""Reading Parquet and Arrow files, a batch of rows at a time."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, groupby
from typing import Any

from ..errors import Error, InputError
from ..support.argument_checks import import_extra
from ..support.failures import first_line
from .field_paths import distinct, leads_through, listed
from .json_text import exact_json
from .record_reader import RecordRow, RecordTable, framing_row
from .record_shapes import Header
from .source_file import Advance, Source, is_packed, mapped, seekable

BATCH_BYTES, BATCH_ROWS = 1 << 20, 1024
END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"
MOST_CATEGORIES = 1024  # the largest dictionary of a column that a header lists
CODECS = {b"\x04\x22\x4d\x18": "lz4", b"\x28\xb5\x2f\xfd": "zstd"}  # by their frames' magic numbers

Batches = Iterator[tuple[Header, Any]]  # the first has the file's schema, and no rows


def columnar_tables(
    source: Source, form: str, paths: tuple[str, ...], advance: Advance
) -> Iterator[RecordTable]:
    """Yield the file's rows as tables. Each table must be consumed before the next is taken."""
    import_extra("pyarrow", "parquet")
    from .arrow_values import schema_text

    line = source.first_line

    def rows(batches: Iterable[tuple[Header, Any]]) -> Iterator[RecordRow]:
        nonlocal line
        with _format_errors(source, form):
            for _, batch in batches:
                if not len(batch):
                    yield framing_row(line=line)
                for number, (record, note) in enumerate(records_of(batch, paths)):
                    yield line + number, record, paths, note, (batch, number)
                line += len(batch)

    with _format_errors(source, form):
        batches = (_parquet_batches if form == "parquet" else _arrow_batches)(source, advance)
        own, empty = first = next(batches)
        _check_columns(empty.schema.names, paths, source)
        header = {"format": form, "fields": paths, "schema": schema_text(empty.schema), **own}
        header["packed"] = is_packed(source)
        for categories, same in groupby(chain([first], batches), lambda each: _categories(each[1])):
            yield RecordTable(header | {"categories": categories}, rows(same))


def schema_of(source: Source, form: str) -> Any:
    read = _parquet_batches if form == "parquet" else _arrow_batches
    with _format_errors(source, form):
        return next(read(source, lambda _: None))[1].schema


def records_of(batch: Any, paths: tuple[str, ...] = ()) -> Iterator[tuple[dict[str, Any], bytes]]:
    """Yield each row as a record, with a note of the values that JSON could not restore."""
    from .arrow_values import AS_JSON, HOW_STORED, exceptions, holds_json, shown

    names, columns = distinct(batch.schema.names), list(map(shown, batch.columns))
    records = [dict(zip(names, row, strict=False)) for row in zip(*columns, strict=True)]
    notes: dict[int, dict[str, str]] = {}
    for name, field, column, values in zip(
        names, batch.schema, batch.columns, columns, strict=True
    ):
        # Text in a JSON column may be cut, so the JSON is encoded again, and its spacing may
        # change.
        is_anew = leads_through(paths, name) and holds_json(column.type)
        for row, packed in () if is_anew else exceptions(column, values).items():
            notes.setdefault(row, {})[name] = packed
        for record in records if (how := (field.metadata or {}).get(HOW_STORED)) else ():
            if record[name] is None:
                del record[name]
            elif how == AS_JSON and isinstance(record[name], str):
                record[name] = json.loads(record[name])
    return (
        (record, exact_json(notes[n]) if n in notes else b"") for n, record in enumerate(records)
    )


def _categories(batch: Any) -> dict[str, list[Any]]:
    """Return the small dictionaries, from which pandas takes the order of the categories."""
    from .arrow_values import is_like_json

    return {
        name: column.dictionary.to_pylist()
        for name, column in zip(distinct(batch.schema.names), batch.columns, strict=True)
        if hasattr(column, "dictionary")
        and 0 < len(column.dictionary) <= MOST_CATEGORIES
        and column.dictionary.nbytes <= 64 * MOST_CATEGORIES
        and is_like_json(column.type)
    }


def parquet_row_counts(source: Source) -> list[int]:
    with _parquet_file(source) as file:
        return [file.metadata.row_group(number).num_rows for number in range(file.num_row_groups)]


def _check_columns(names: list[str], paths: Iterable[str], source: Source) -> None:
    for path in paths:
        if names.count(path) > 1:
            raise InputError(f"{source} has more than one field {path!r}, among {listed(names)}.")


def _parquet_batches(source: Source, advance: Advance) -> Batches:
    with _parquet_file(source) as file:
        has_data = file.num_row_groups and file.metadata.num_columns
        codec = file.metadata.row_group(0).column(0).compression if has_data else "ZSTD"
        own = {"codec": {"UNCOMPRESSED": "none", "LZ4_RAW": "lz4"}.get(codec, codec.lower())}
        yield own, _no_rows(file.schema_arrow)
        for number in source.share or range(file.num_row_groups):
            group = file.metadata.row_group(number)
            rows = _rows_at_once(group.num_rows, group.total_byte_size)
            lacking = group.num_rows
            for batch in file.iter_batches(rows, [number], use_threads=False):
                lacking -= len(batch)
                yield own, batch
            if lacking:  # pyarrow trusts a damaged count of a column's values
                raise ValueError("it lacks some of its rows")
            advance(source.size() // file.num_row_groups)


@contextmanager
def _parquet_file(source: Source) -> Iterator[Any]:
    parquet = import_extra("pyarrow.parquet", "parquet")
    with seekable(source) as raw, _format_errors(source, "parquet"):
        # With a buffer size it reads a page at a time, instead of a whole row group.
        yield parquet.ParquetFile(
            raw, buffer_size=BATCH_BYTES, pre_buffer=False, page_checksum_verification=True
        )


def _arrow_batches(source: Source, advance: Advance) -> Batches:
    """Yield the batches of Arrow's file format, or its stream format, which Hugging Face saves."""
    pyarrow = import_extra("pyarrow", "parquet")
    content = mapped(source)
    data = pyarrow.py_buffer(content)
    options = pyarrow.ipc.IpcReadOptions(use_threads=False)
    if is_file := content[:6].tobytes() == b"ARROW1":
        reader = pyarrow.ipc.open_file(data, options=options)
        batches = map(reader.get_batch, range(reader.num_record_batches))
    elif content[-len(END_OF_STREAM) :].tobytes() == END_OF_STREAM:
        reader = batches = pyarrow.ipc.open_stream(data, options=options)
    else:  # a stream whose writer was killed would just seem shorter
        raise ValueError("its end is missing")
    own = {"stream": not is_file, "codec": _codec_of(data.slice(8 if is_file else 0))}
    yield own, _no_rows(reader.schema)
    for batch in batches:
        batch.validate(full=True)  # nothing else checks that its offsets stay inside the file
        rows = _rows_at_once(len(batch), batch.nbytes)
        for start in range(0, len(batch), rows):
            yield own, batch.slice(start, rows)
        advance(batch.nbytes)


def _codec_of(stream: Any) -> str | None:
    """Detect the codec, which pyarrow hides. A compressed buffer is a length and then a frame."""
    pyarrow = import_extra("pyarrow", "parquet")
    with suppress(pyarrow.ArrowException, OSError):  # not every writer's file holds a stream
        for message in pyarrow.ipc.MessageReader.open_stream(stream):
            if message.body and message.body.size:
                return CODECS.get(message.body[8:12].to_pybytes())
    return None


def _no_rows(schema: Any) -> Any:
    pyarrow = import_extra("pyarrow", "parquet")
    return pyarrow.record_batch([pyarrow.nulls(0, field.type) for field in schema], schema=schema)


def _rows_at_once(rows: int, size: int) -> int:
    return min(max(rows * BATCH_BYTES // (size + 1), 1), BATCH_ROWS)


@contextmanager
def _format_errors(source: Source, form: str) -> Iterator[None]:
    pyarrow = import_extra("pyarrow", "parquet")
    try:
        yield
    except (Error, MemoryError):  # pyarrow's own MemoryError is an ArrowException too
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"{source} is not a whole {form.title()} file ({first_line(error)})."
        ) from None
