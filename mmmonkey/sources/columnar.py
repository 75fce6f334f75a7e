"""Parquet and Arrow files, a batch of rows at a time."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import Error, InputError
from ..support.checks import import_extra
from ..support.failures import first_line
from .fields import distinct, listed
from .files import Advance, Source, mapped, seekable
from .records import Row

BATCH_BYTES, BATCH_ROWS = 1 << 20, 1024
# A column may say of itself that a null is a key which the record lacks, and that it holds JSON.
HOW_STORED, OPTIONAL, AS_JSON = b"mmmonkey", b"optional", b"json"
END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"


def columnar_rows(
    source: Source, form: str, paths: tuple[str, ...], advance: Advance
) -> Iterator[Row]:
    read = _parquet_batches if form == "parquet" else _arrow_batches
    pyarrow = import_extra("pyarrow", "parquet")
    line, schema = source.first_line, None
    with _format_errors(source, form):
        for batch in read(source, advance):
            if schema is None:
                _check_columns(batch.schema.names, paths, source)
                names = distinct(batch.schema.names)
                schema = pyarrow.schema(map(_with_times_as_text, batch.schema))
                stored = [(field.metadata or {}).get(HOW_STORED) for field in batch.schema]
                special = [pair for pair in zip(names, stored, strict=True) if pair[1]]
            for record in batch.cast(schema).rename_columns(names).to_pylist():
                for name, how in special:
                    _restore(record, name, how)
                yield line, record, paths
                line += 1


def _restore(record: dict[str, Any], name: str, how: bytes | None) -> None:
    if record.get(name) is None:
        record.pop(name, None)
    elif how == AS_JSON and isinstance(record[name], str):
        record[name] = json.loads(record[name])


def parquet_row_counts(source: Source) -> list[int]:
    with _parquet_file(source) as file:
        return [file.metadata.row_group(number).num_rows for number in range(file.num_row_groups)]


def _check_columns(names: list[str], paths: Iterable[str], source: Source) -> None:
    for path in paths:
        if names.count(path) > 1:
            raise InputError(f"{source} has more than one field {path!r}, among {listed(names)}.")


def _parquet_batches(source: Source, advance: Advance) -> Iterator[Any]:
    with _parquet_file(source) as file:
        for number in source.share or range(file.num_row_groups):
            group = file.metadata.row_group(number)
            rows = _rows_at_once(group.num_rows, group.total_byte_size)
            lacking = group.num_rows
            for batch in file.iter_batches(rows, [number], use_threads=False):
                lacking -= len(batch)
                yield batch
            if lacking:  # pyarrow believes a damaged count of a column's values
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


def _arrow_batches(source: Source, advance: Advance) -> Iterator[Any]:
    """Arrow has a format for files and one for streams, which Hugging Face saves."""
    pyarrow = import_extra("pyarrow", "parquet")
    content = mapped(source)
    data = pyarrow.py_buffer(content)
    options = pyarrow.ipc.IpcReadOptions(use_threads=False)
    if content[:6].tobytes() == b"ARROW1":
        file = pyarrow.ipc.open_file(data, options=options)
        batches = map(file.get_batch, range(file.num_record_batches))
    elif content[-len(END_OF_STREAM) :].tobytes() == END_OF_STREAM:
        batches = pyarrow.ipc.open_stream(data, options=options)
    else:  # a stream whose writer was killed would just seem shorter
        raise ValueError("its end is missing")
    for batch in batches:
        batch.validate(full=True)  # nothing else checks that its offsets stay inside the file
        rows = _rows_at_once(len(batch), batch.nbytes)
        for start in range(0, len(batch), rows):
            yield batch.slice(start, rows)
        advance(batch.nbytes)


def _rows_at_once(rows: int, size: int) -> int:
    return min(max(rows * BATCH_BYTES // (size + 1), 1), BATCH_ROWS)


def _with_times_as_text(field: Any) -> Any:
    """Python's times hold neither nanoseconds nor far years, and metadata has them as text."""
    pyarrow = import_extra("pyarrow", "parquet")
    kind, types = field.type, pyarrow.types
    if types.is_temporal(kind) and not types.is_interval(kind):
        return field.with_type(pyarrow.string())
    if types.is_struct(kind):
        return field.with_type(pyarrow.struct(map(_with_times_as_text, kind)))
    if types.is_map(kind):
        inner = map(_with_times_as_text, (kind.key_field, kind.item_field))
        return field.with_type(pyarrow.map_(*inner))
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        element = _with_times_as_text(kind.value_field)
        if element != kind.value_field:
            return field.with_type(pyarrow.large_list(element))
    return field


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
