"""Inferring an Arrow type for each key of some records, so that a table can hold them."""

import json
from typing import Any

import pyarrow as pa

from ...sources.arrow_values import AS_JSON, HOW_STORED, OPTIONAL
from ...sources.json_text import plain

DEEPEST = 8
MOST_KEYS = 100  # of a struct; objects with more are maps, whose keys are data
EXACT_FLOATS = 2**53
MIXED = "mixed"
WIDER = {("small", "int64"): "int64", ("small", "float64"): "float64"}

# None for a null, a type's name, a list of the elements' shape, or a dict of the fields' shapes.
ValueShape = Any


class ColumnType:
    """The inferred type of one column. Values with no common type are stored as JSON text."""

    def __init__(self) -> None:
        self._shape: ValueShape = None
        self._records, self._has_null = 0, False

    def add(self, value: Any) -> None:
        self._records += 1
        if value is None:
            self._has_null = True
        elif self._shape != MIXED and (shape := _shape_of(value)) != self._shape:
            self._shape = _joined(self._shape, shape)

    def field(self, name: str, records: int) -> Any:
        """Return the Arrow field. If no record has a real null, a null marks a missing key."""
        if self._shape == MIXED:
            return pa.field(name, pa.string(), metadata={HOW_STORED: AS_JSON})
        is_optional = self._records < records and not self._has_null
        return pa.field(
            name, _type_of(self._shape), metadata={HOW_STORED: OPTIONAL} if is_optional else None
        )


def stored_values(field: Any, name: str, records: list[dict[str, Any]]) -> list[Any]:
    values = [record.get(name) for record in records]
    if (field.metadata or {}).get(HOW_STORED) == AS_JSON:
        return [None if value is None else json.dumps(value, default=plain) for value in values]
    return values


def is_text(text: str) -> bool:
    """Return whether a string has no lone surrogate, which JSON can hold and Parquet cannot."""
    return text.isascii() or text.encode(errors="replace").decode() == text


def _shape_of(value: Any, depth: int = 0) -> ValueShape:
    match value:
        case str():
            return "string" if is_text(value) else MIXED
        case bytes():
            return "binary"
        case bool():
            return "bool"
        case int() if abs(value) <= EXACT_FLOATS:
            return "small"  # a column of floats could hold it too
        case int():
            return "int64" if abs(value) < 2**63 else MIXED
        case float():
            return "float64"
        case list() if depth < DEEPEST:
            shape = None
            for element in value:
                shape = _joined(shape, _shape_of(element, depth + 1))
            return MIXED if shape == MIXED else [shape]
        case dict() if depth < DEEPEST and value and all(map(is_text, value)):
            shapes = {key: _shape_of(inner, depth + 1) for key, inner in value.items()}
            return MIXED if MIXED in shapes.values() else shapes
    return None if value is None else MIXED


def _joined(one: ValueShape, other: ValueShape) -> ValueShape:
    if one is None or other is None or one == other:
        return other if one is None else one
    if isinstance(one, str) and isinstance(other, str):
        return WIDER.get((one, other)) or WIDER.get((other, one), MIXED)
    if isinstance(one, list) and isinstance(other, list):
        shape = _joined(one[0], other[0])
        return MIXED if shape == MIXED else [shape]
    if isinstance(one, dict) and isinstance(other, dict):
        shapes = {key: _joined(one.get(key), other.get(key)) for key in one | other}
        return MIXED if MIXED in shapes.values() or len(shapes) > MOST_KEYS else shapes
    return MIXED


def _type_of(shape: ValueShape) -> Any:
    if isinstance(shape, list):
        return pa.list_(_type_of(shape[0]))
    if isinstance(shape, dict):
        return pa.struct({key: _type_of(inner) for key, inner in shape.items()})
    return pa.type_for_alias("int64" if shape == "small" else shape or "null")
