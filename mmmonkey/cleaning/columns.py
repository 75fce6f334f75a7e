"""Finding a type for each key of the metadata, so that every record can be read back as it was."""

import json
from typing import Any

from ..sources.columnar import AS_JSON, HOW_STORED, OPTIONAL

DEEPEST = 8
EXACT_FLOATS = 2**53
MIXED = "mixed"
WIDER = {("small", "int64"): "int64", ("small", "float64"): "float64"}

# None for a null; the name of a type; a list of its elements' shape; or a dict of its fields'.
Shape = Any


class Column:
    """Values that share no type are stored as JSON text."""

    def __init__(self) -> None:
        self._shape: Shape = None
        self._records, self._has_null = 0, False

    def add(self, value: Any) -> None:
        self._records += 1
        if value is None:
            self._has_null = True
        elif self._shape != MIXED and (shape := _shape_of(value)) != self._shape:
            self._shape = _joined(self._shape, shape)

    def field(self, pyarrow: Any, name: str, records: int) -> Any:
        """Where only some of the records have the key, a null says that one lacks it."""
        is_optional = self._records < records
        if self._shape == MIXED or (is_optional and self._has_null):
            return pyarrow.field(name, pyarrow.string(), metadata={HOW_STORED: AS_JSON})
        how = {HOW_STORED: OPTIONAL} if is_optional else None
        return pyarrow.field(name, _type_of(pyarrow, self._shape), metadata=how)


def values_of(field: Any, records: list[dict[str, Any]]) -> list[Any]:
    name = field.name
    if (field.metadata or {}).get(HOW_STORED) == AS_JSON:
        return [json.dumps(record[name]) if name in record else None for record in records]
    return [record.get(name) for record in records]


def is_text(text: str) -> bool:
    """JSON can hold half of a surrogate pair, and Parquet cannot."""
    return text.isascii() or text.encode(errors="replace").decode() == text


def _shape_of(value: Any, depth: int = 0) -> Shape:
    match value:
        case str():
            return "string" if is_text(value) else MIXED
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


def _joined(one: Shape, other: Shape) -> Shape:
    if one is None or other is None or one == other:
        return other if one is None else one
    if isinstance(one, str) and isinstance(other, str):
        return WIDER.get((one, other)) or WIDER.get((other, one), MIXED)
    if isinstance(one, list) and isinstance(other, list):
        shape = _joined(one[0], other[0])
        return MIXED if shape == MIXED else [shape]
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        shapes = {key: _joined(one[key], other[key]) for key in one}
        return MIXED if MIXED in shapes.values() else shapes
    return MIXED


def _type_of(pyarrow: Any, shape: Shape) -> Any:
    if isinstance(shape, list):
        return pyarrow.list_(_type_of(pyarrow, shape[0]))
    if isinstance(shape, dict):
        return pyarrow.struct({key: _type_of(pyarrow, inner) for key, inner in shape.items()})
    return pyarrow.type_for_alias("int64" if shape == "small" else shape or "null")
