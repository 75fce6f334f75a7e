"""Converting a block's records to an Arrow record batch, with their original schema."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import UsageError
from ...sources.arrow_values import column_of, schema_from, taken, unpacked_row
from ...sources.field_paths import distinct, leads_through
from ...sources.record_shapes import Header
from ...support.arrays import Array
from ..block import Block
from .column_types import stored_values


def batch_of(block: Block, bans: Callable[[Any], bool] | None) -> Any:
    """Build the record batch. `bans` marks values that a takedown removes from dictionaries."""
    schema = schema_from(block.header["schema"])
    rows = np.flatnonzero(~block.documents.is_framing[block.first_documents()])
    if not len(rows):
        columns = [pa.nulls(0, field.type) for field in schema]
    elif len(block.records.raw):
        columns = _copied(block, rows, schema)
    else:
        columns = _restored(block, rows, schema, range(len(schema)))
    if bans:
        columns = [
            _without_traces(c, bans) if pa.types.is_dictionary(c.type) else c for c in columns
        ]
    return pa.record_batch(columns, schema=schema)


def recoded(column: Any, known: Any) -> Any:
    """Re-encode a dictionary column so that its dictionary starts with the `known` values."""
    values = column.dictionary_decode()
    new = pc.unique(values.filter(pc.invert(pc.is_in(values, known)))).drop_null()
    known = pa.concat_arrays([known, new])
    indices = pc.index_in(values, known).cast(column.type.index_type)
    return pa.DictionaryArray.from_arrays(indices, known, ordered=column.type.ordered)


def categories_to_keep(header: Header, bans: Callable[[Any], bool]) -> dict[str, list[Any]]:
    """Filter a header's categories as `_without_traces` does: keep ordered, unbanned ones."""
    schema = schema_from(header["schema"])
    kinds = dict(zip(distinct(schema.names), schema.types, strict=True))
    return {
        name: [value for value in values if not bans(value)]
        for name, values in header["categories"].items()
        if kinds[name].ordered
    }


def _copied(block: Block, rows: Array, schema: Any) -> list[Any]:
    """Copy rows from their original batches, and rebuild only the text columns of cut rows."""
    places = [block.records.raw[row] for row in rows.tolist()]
    runs = [list(same) for _, same in groupby(places, lambda place: id(place[0]))]
    parts = [(run[0][0], np.array([row for _, row in run])) for run in runs]
    columns = [
        pa.concat_arrays([taken(batch.column(number), own) for batch, own in parts])
        for number in range(len(schema))
    ]
    if len(cut := np.flatnonzero(block.records.is_cut[rows])):
        numbers = _text_columns(block, schema)
        for number, new in zip(numbers, _restored(block, rows[cut], schema, numbers), strict=True):
            columns[number] = _with_rows(columns[number], cut, new)
    return columns


def _restored(block: Block, rows: Array, schema: Any, numbers: range | list[int]) -> list[Any]:
    records, all_notes, names = list(block.values(rows)), block.notes(), distinct(schema.names)
    notes = {n: note for n, row in enumerate(rows.tolist()) if (note := all_notes[row])}
    columns = []
    for number in numbers:
        name, field = names[number], schema.field(number)
        values = stored_values(field, name, records)
        odd = {n: note[name] for n, note in notes.items() if name in note}
        if (
            odd
            and number in _text_columns(block, schema)
            and block.records.is_cut[rows[list(odd)]].any()
        ):
            raise UsageError(f"The column {name!r} has a type in which no text can be cut.")
        for row in odd:
            values[row] = None
        is_null = len(odd) and all(value is None for value in values)
        column = pa.nulls(len(values), field.type) if is_null else column_of(values, field.type)
        if odd:
            column = _with_rows(
                column, list(odd), pa.concat_arrays(list(map(unpacked_row, odd.values())))
            )
        if known := block.header["categories"].get(name):
            column = recoded(column, pa.array(known, field.type.value_type))
        columns.append(column)
    return columns


def _text_columns(block: Block, schema: Any) -> list[int]:
    paths, names = block.header["fields"], distinct(schema.names)
    return [number for number, name in enumerate(names) if leads_through(paths, name)]


def _with_rows(column: Any, rows: Any, others: Any) -> Any:
    order = np.arange(len(column))
    order[rows] = len(column) + np.arange(len(others))
    return taken(pa.concat_arrays([column, others]), order)


def _without_traces(column: Any, bans: Callable[[Any], bool]) -> Any:
    """Drop unused categories. An ordered column's are a scale, so it loses only banned ones."""
    known = column.dictionary
    if column.type.ordered:
        return recoded(
            column,
            known.filter(pa.array([not bans(value) for value in known.to_pylist()], pa.bool_())),
        )
    return recoded(column, known.take(np.unique(column.indices.drop_null())))
