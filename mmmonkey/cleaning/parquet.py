"""The cleaned corpus as Parquet: a pass for the metadata's columns, and then one to write."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..errors import BudgetError, UsageError
from ..index.streaming import Window
from ..sources.formats import FORMAT_BY_SUFFIX
from ..storage.guard import Kind, opens_with
from ..storage.publishing import replacing
from ..support.arrays import Array
from ..support.checks import import_extra
from ..support.failures import parsing
from ..text.batch import in_groups
from ..wording import option
from .columns import Column, is_text, values_of
from .output import Output, ids_of, text_of, was_given_as_ids

ENDINGS = tuple(ending for ending, form in FORMAT_BY_SUFFIX.items() if form == "parquet")
PARQUET = Kind("a corpus in Parquet", ENDINGS, opens_with(b"PAR1"))
ROW_GROUP = 1 << 24  # bytes
MOST_COLUMNS = 1000
LONGEST = 1 << 30  # bytes of a document; a page of Parquet holds less than twice that
COPIES = 6  # of a document that are in memory while it is written


class Piece(NamedTuple):
    """Document i is `data[bounds[i]:bounds[i + 1]]`."""

    data: Array
    bounds: Array
    labels: list[bytes]
    is_unfinished: bool


def write_parquet(output: Output) -> None:
    pyarrow, parquet = (import_extra(name, "parquet") for name in ("pyarrow", "pyarrow.parquet"))
    contents, as_ids = output.contents, was_given_as_ids(output.contents)
    fields = list(_metadata_fields(pyarrow, output))
    kind = pyarrow.binary() if contents.rules.traits.is_raw else pyarrow.string()
    schema = pyarrow.schema(
        [*fields, (output.field, pyarrow.list_(pyarrow.int64()) if as_ids else kind)]
    )

    def piece(window: Window) -> Piece:
        if as_ids:
            data, _, ends = ids_of(contents, window)
            data, ends = np.delete(data, ends), ends - np.arange(len(ends))
        else:
            data, _, ends, _ = text_of(contents, window)
        return Piece(data, np.append(0, ends), window.metadata(), window.is_unfinished)

    def rows(some: Piece) -> Any:
        bounds, records = some.bounds.astype(np.int32), _records(output, some.labels)
        if as_ids:
            texts = pyarrow.ListArray.from_arrays(bounds, some.data)
        else:
            buffers = [None, *map(pyarrow.py_buffer, (bounds, some.data))]
            texts = pyarrow.Array.from_buffers(kind, len(records), buffers)
            with parsing(contents.name, "its text"):
                texts.validate(full=True)
        columns = [pyarrow.array(values_of(field, records), field.type) for field in fields]
        return pyarrow.record_batch([*columns, texts], schema=schema)

    batches = map(rows, _whole(output.each(piece), min(output.budget.memory // COPIES, LONGEST)))
    options = {"compression": "zstd", "write_page_checksum": True}
    with (
        replacing(output.target, PARQUET, output.sources) as file,
        parquet.ParquetWriter(file, schema, **options) as writer,
    ):
        for group in in_groups(batches, lambda batch: batch.nbytes, ROW_GROUP):
            writer.write_table(pyarrow.Table.from_batches(group))


def _metadata_fields(pyarrow: Any, output: Output) -> Iterator[Any]:
    def labels(window: Window) -> list[bytes]:
        return window.metadata()[1:] if window.is_continued else window.metadata()

    columns, count = defaultdict[str, Column](Column), 0
    for some in output.each(labels, "Reading metadata"):
        for record in _records(output, some):
            for key, value in record.items():
                columns[key].add(value)
        count += len(some)
        if len(columns) > MOST_COLUMNS or not all(map(is_text, columns)):
            raise UsageError(
                f"The metadata has over {MOST_COLUMNS:,} keys, or one that is not text, so it does"
                " not suit Parquet; write JSON Lines."
            )
    return (column.field(pyarrow, name, count) for name, column in columns.items())


def _records(output: Output, labels: list[bytes]) -> list[dict[str, Any]]:
    with parsing(output.contents.name, "its metadata"):
        records = json.loads(b"[%b]" % b",".join([label or b"{}" for label in labels]))
        if len(records) != len(labels) or not all(type(record) is dict for record in records):
            raise ValueError("a label is not an object")
    return list(records)


def _whole(pieces: Iterable[Piece], longest: int) -> Iterator[Piece]:
    """A long document comes as several pieces that hold nothing else."""
    held: list[Array] = []
    for piece in pieces:
        if held or piece.is_unfinished:
            held.append(piece.data)
            if sum(data.nbytes for data in held) > longest:
                raise BudgetError(
                    f"Parquet takes a document whole, and one has over {longest:,} bytes; raise "
                    + option("memory")
                    + ", or write a .mmk."
                )
            if piece.is_unfinished:
                continue
            data, held = np.concatenate(held), []
            piece = piece._replace(data=data, bounds=np.array([0, len(data)]))
        yield piece
