"""Converting Arrow columns to values that JSON can hold, and those values back to columns."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
from pyarrow import types

from .json_text import exact_json

# A column's metadata may say that a null means a missing key, or that the column holds JSON.
HOW_STORED, OPTIONAL, AS_JSON = b"mmmonkey", b"optional", b"json"
DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}
ZONED = re.compile(r"(.*?)(?:Z|([-+])(\d\d)(\d\d))?")
FAILURES = (pa.ArrowException, ValueError, TypeError, ArithmeticError, AttributeError)

Converter = Callable[[Any], Any]


def shown(column: Any) -> list[Any]:
    """Convert a column to Python values.

    Times become text, since Python's types hold neither nanoseconds nor distant years. A float32 is
    converted through text too, so that 0.1 stays 0.1.
    """
    for kind in _steps_to_show(column.type):
        column = column.cast(kind)
    values = list(column.to_pylist())
    parse = _converter(column.type, lambda leaf: json.loads if is_json(leaf) else None)
    return list(map(parse, values)) if parse else values


def is_json(kind: Any) -> bool:
    """Return whether it is Arrow's JSON type, which `datasets` uses for mixed records."""
    return getattr(kind, "extension_name", None) == "arrow.json"


def holds_json(kind: Any) -> bool:
    return any(map(is_json, _leaves(kind)))


def column_of(values: list[Any], kind: Any) -> Any:
    """Rebuild a column from the values of `shown`, after their round trip through JSON."""
    if types.is_timestamp(kind) or types.is_date(kind):  # far faster than one value at a time
        return pa.array(values, pa.string()).cast(kind)
    ready = with_leaves(kind, lambda leaf: getattr(leaf, "storage_type", leaf))
    revive = _converter(kind, _reviver)
    column = pa.array(list(map(revive, values)) if revive else values, ready)
    return column if ready == kind else column.cast(kind)


def exceptions(column: Any, values: list[Any]) -> dict[int, str]:
    """Return the rows that `column_of` would not restore, each serialized in Arrow's format."""
    if _is_faithful(column.type):
        return {}
    try:
        again = column_of(json.loads(exact_json(values)), column.type)
        rows = [] if again.equals(column) else [n for n, v in enumerate(column) if v != again[n]]
    except FAILURES:
        rows = [row for row, value in enumerate(values) if value is not None]
    return {row: _packed(taken(column, [row])) for row in rows}


def unpacked_row(text: str) -> Any:
    column = pa.ipc.open_stream(b64decode(text)).read_next_batch().column(0)
    column.validate(full=True)
    return column


def taken(column: Any, rows: Any) -> Any:
    """Copy some rows of a column, keeping no data of the other rows.

    Arrow's own `take` does not support views or run-end encoding, so those are handled here.
    """
    if types.is_run_end_encoded(column.type):
        return pa.concat_arrays([column[:0], *(column.slice(row, 1) for row in rows)])
    # `pa.array` would import pandas to convert the indices.
    rows = pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(np.array(rows, "i8"))])
    solid = with_leaves(column.type, _without_views)
    if solid == column.type:
        return column.take(rows)
    return column.cast(solid).take(rows).cast(column.type)


def schema_text(schema: Any) -> str:
    return b64encode(schema.serialize()).decode()


@lru_cache(16)
def schema_from(text: str) -> Any:
    return pa.ipc.read_schema(pa.py_buffer(b64decode(text)))


def is_like_json(kind: Any) -> bool:
    """Return whether a type holds only values that JSON has a type for."""
    return all(types.is_floating(leaf) or _is_plain(leaf) for leaf in _leaves(kind))


def with_leaves(kind: Any, change: Callable[[Any], Any]) -> Any:
    """Return the type with `change` applied to each type in it but structs, maps and lists."""

    def inner(field: Any) -> Any:
        return field.with_type(with_leaves(field.type, change))

    if types.is_struct(kind):
        return pa.struct(map(inner, kind))
    if types.is_map(kind):
        return pa.map_(inner(kind.key_field), inner(kind.item_field), kind.keys_sorted)
    if _is_list(kind):
        element = inner(kind.value_field)
        return kind if element == kind.value_field else pa.large_list(element)
    return change(kind)


def _leaves(kind: Any) -> list[Any]:
    leaves = []

    def note(leaf: Any) -> Any:
        leaves.append(leaf.value_type if types.is_dictionary(leaf) else leaf)
        return leaf

    with_leaves(kind, note)
    return leaves


def _is_list(kind: Any) -> bool:
    return bool(types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind))


def _is_plain(kind: Any) -> bool:
    texts = pa.string(), pa.large_string(), pa.string_view()
    return bool(kind in (pa.null(), pa.bool_(), *texts) or types.is_integer(kind))


def _is_binary(kind: Any) -> bool:
    binaries = pa.binary(), pa.large_binary(), pa.binary_view()
    return bool(kind in binaries or types.is_fixed_size_binary(kind))


def _is_time(kind: Any) -> bool:
    return bool(types.is_temporal(kind) and not types.is_interval(kind))


@lru_cache(256)
def _is_faithful(kind: Any) -> bool:
    tests = _is_plain, _is_binary, types.is_floating, types.is_decimal
    return all(any(test(leaf) for test in tests) for leaf in _leaves(kind))


@lru_cache(256)
def _steps_to_show(kind: Any) -> list[Any]:
    def changed(narrow: Any) -> Any:
        return with_leaves(
            kind, lambda t: pa.string() if _is_time(t) else narrow if t == pa.float32() else t
        )

    return [
        step for step in dict.fromkeys(map(changed, (pa.string(), pa.float64()))) if step != kind
    ]


def _without_views(kind: Any) -> Any:
    solid = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    return next((new for old, new in solid.items() if kind == old), kind)


def _converter(kind: Any, of_leaf: Callable[[Any], Converter | None]) -> Converter | None:
    """Compose a type's converter from those of its leaves, or return None if none is needed."""
    convert = _converter_of_values(kind, of_leaf)
    return None if convert is None else lambda value: None if value is None else convert(value)


def _converter_of_values(kind: Any, of_leaf: Callable[[Any], Converter | None]) -> Converter | None:
    if types.is_dictionary(kind):
        return _converter(kind.value_type, of_leaf)
    if types.is_struct(kind):
        inner = {field.name: f for field in kind if (f := _converter(field.type, of_leaf))}
        return (lambda value: value | {n: inner[n](value[n]) for n in inner}) if inner else None
    if types.is_map(kind):
        key, item = (
            _converter(each, of_leaf) or (lambda same: same)
            for each in (kind.key_type, kind.item_type)
        )
        return lambda pairs: [(key(one), item(other)) for one, other in pairs]
    if _is_list(kind):
        element = _converter(kind.value_type, of_leaf)
        return (lambda values: list(map(element, values))) if element else None
    return of_leaf(kind)


def _reviver(kind: Any) -> Converter | None:
    """Return a function from a JSON value to what Arrow needs for this type, or None."""
    if kind == pa.uuid():
        return lambda text: UUID(text).bytes
    if is_json(kind):
        return lambda value: exact_json(value).decode()
    if _is_binary(kind):  # the values of a text field are bytes already
        return lambda value: value if isinstance(value, bytes) else b64decode(value)
    if types.is_timestamp(kind) or types.is_date32(kind):
        return lambda text: _since_1970(text, getattr(kind, "unit", "D"))
    if types.is_time(kind):
        return lambda text: _ticks(text, DIGITS[kind.unit])
    return Decimal if types.is_decimal(kind) else int if types.is_duration(kind) else None


def _since_1970(time: str, unit: Any) -> int:
    local, sign, hours, minutes = ZONED.fullmatch(time).groups("0")  # type: ignore[union-attr]
    ahead = np.timedelta64(int(f"{sign}1") * (60 * int(hours) + int(minutes)), "m")
    return int((np.datetime64(local) - ahead).astype(f"datetime64[{unit}]").astype(np.int64))


def _ticks(time: str, digits: int) -> int:
    hours, minutes, seconds = map(Decimal, time.split(":"))
    return int(((hours * 60 + minutes) * 60 + seconds).scaleb(digits))


def _packed(column: Any) -> str:
    batch, sink = pa.record_batch([column], [""]), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return b64encode(sink.getvalue()).decode()
