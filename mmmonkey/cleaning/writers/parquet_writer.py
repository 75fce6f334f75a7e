"""Writing Parquet and Arrow, with the records' original schema or an inferred one."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet

from ...errors import UsageError
from ...sources.arrow_values import schema_from
from ...sources.record_shapes import Header
from ...support.failures import first_line
from ..block import Block
from .arrow_batches import batch_of, recoded
from .column_types import ColumnType, is_text, stored_values
from .record_writer import (
    RecordWriter,
    Style,
    as_records,
    cannot_rename,
    name_is_taken,
    renamed_field,
)

ROW_GROUP = 1 << 24  # bytes
MOST_COLUMNS = 1000


class ColumnarWriter(RecordWriter):
    """A writer of Parquet or Arrow. The header says which, and holds the schema."""

    @classmethod
    def render(cls, block: Block, style: Style) -> tuple[Any, str | None]:
        return batch_of(block, style.bans), renamed_field(block.header, style)

    def __init__(self, file: BinaryIO, header: Header, style: Style) -> None:
        super().__init__(file, header, style)
        self._schema = schema_from(header["schema"]) if "schema" in header else None
        self._out: Any = None
        self._group: list[Any] = []
        self._size = 0
        self._dictionaries: dict[int, Any] = {}
        self._old_name: str | None = None
        self._thread = ThreadPoolExecutor(1)  # one group is written while the next is gathered
        self._job: Future[None] | None = None

    def add(self, rendered: tuple[Any, str | None]) -> None:
        batch, self._old_name = rendered
        with _arrow_errors():
            self._put(_conformed(batch, self._schema))

    def finish(self) -> None:
        with _arrow_errors(), self._thread:
            self._end_group()
            self._wait()
            self._out.close()

    def abandon(self) -> None:
        """Close pyarrow's writer, which would otherwise try to finish a file that is closed."""
        self._thread.shutdown()
        with suppress(AttributeError, OSError, ValueError):
            self._out.close()

    def _put(self, batch: Any) -> None:
        if len(batch):
            self._group.append(batch)
            self._size += batch.nbytes
        if self._size >= ROW_GROUP:
            self._end_group()

    def _end_group(self) -> None:
        table = pa.Table.from_batches(map(self._with_one_dictionary, self._group), self._schema)
        if self._old_name:
            table = _renamed(table, self._old_name, self._style.new_name)
        self._out = self._out or self._opened(table.schema)
        if len(table):
            self._wait()
            self._job = self._thread.submit(self._out.write_table, table)
        self._group, self._size = [], 0

    def _wait(self) -> None:
        if self._job:
            self._job.result()

    def _opened(self, schema: Any) -> Any:
        header = self._header
        if header["format"] == "parquet":
            codec = header.get("codec", "zstd")
            return pyarrow.parquet.ParquetWriter(
                self._file, schema, compression=codec, write_page_checksum=True
            )
        is_stream = header.get("stream")
        options = pa.ipc.IpcWriteOptions(
            compression=header.get("codec"), emit_dictionary_deltas=not is_stream
        )
        return (pa.ipc.new_stream if is_stream else pa.ipc.new_file)(
            self._file, schema, options=options
        )

    def _with_one_dictionary(self, batch: Any) -> Any:
        """Re-encode dictionaries to extend the earlier ones, as Arrow's file format requires."""
        if self._header["format"] == "parquet" or self._header.get("stream"):
            return batch
        for number, column in enumerate(batch.columns):
            if pa.types.is_dictionary(column.type):
                column = recoded(column, self._dictionaries.get(number, column.dictionary))
                self._dictionaries[number] = column.dictionary
                batch = batch.set_column(number, batch.field(number), column)
        return batch


class InferringWriter(ColumnarWriter):
    """A writer that infers the schema. Records wait on disk until every type is known."""

    @classmethod
    def render(cls, block: Block, style: Style) -> Any:
        return list(as_records(block, style))

    def __init__(self, file: BinaryIO, header: Header, style: Style) -> None:
        super().__init__(file, header, style)
        self._columns, self._waiting = (
            defaultdict[str, ColumnType](ColumnType),
            style.scratch.spool().file,
        )
        self._records = self._blocks = 0

    def add(self, rendered: Any) -> None:
        for record in rendered:
            for key, value in record.items():
                self._columns[key].add(value)
        if len(self._columns) > MOST_COLUMNS or not all(map(is_text, self._columns)):
            raise UsageError(
                f"The records have over {MOST_COLUMNS:,} keys, or one that is not text, so they do"
                " not suit a table; write JSON Lines."
            )
        pickle.dump(rendered, self._waiting)
        self._records, self._blocks = self._records + len(rendered), self._blocks + 1

    def finish(self) -> None:
        fields = [column.field(name, self._records) for name, column in self._columns.items()]
        self._schema = pa.schema(fields or [(self._style.field(), pa.string())])
        self._waiting.seek(0)
        for _ in range(self._blocks if fields else 0):
            records = pickle.load(self._waiting)
            columns = [
                pa.array(stored_values(field, field.name, records), field.type) for field in fields
            ]
            self._put(pa.record_batch(columns, schema=self._schema))
        super().finish()


def common_schema(schemas: list[Any]) -> Any:
    """Unify the schemas of shards, which may differ in their columns or their types' widths."""
    if all(schema == schemas[0] for schema in schemas):
        return schemas[0]
    with _arrow_errors():
        schema = pa.unify_schemas(schemas, promote_options="permissive")
    shared = set.intersection(*(set(each.names) for each in schemas))
    return pa.schema(
        field if field.name in shared else field.with_nullable(True) for field in schema
    )


def _conformed(batch: Any, schema: Any) -> Any:
    if batch.schema == schema:
        return batch
    names = batch.schema.names
    columns = [
        batch[f.name].cast(f.type) if f.name in names else pa.nulls(len(batch), f.type)
        for f in schema
    ]
    return pa.record_batch(columns, schema=schema)


def _renamed(table: Any, old: str, new: str | None) -> Any:
    if old not in table.column_names:
        raise cannot_rename()
    if new in table.column_names:
        raise name_is_taken(str(new))
    return table.rename_columns({old: new})


@contextmanager
def _arrow_errors() -> Iterator[None]:
    try:
        yield
    except (
        pa.ArrowInvalid,
        pa.ArrowTypeError,
        pa.ArrowNotImplementedError,
        pa.ArrowCapacityError,
    ) as error:
        raise UsageError(
            f"The records do not fit one file of this format ({first_line(error)}); write a folder."
        ) from None
