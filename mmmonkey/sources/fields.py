"""Finding a record's fields by their paths, such as `messages.content`."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

USUAL_FIELD = "text"
FIELDS_SHOWN = 20
ELEMENTS_SEARCHED = 100  # of a list, for paths to suggest


def take(value: Any, path: str) -> tuple[list[Any], Any, Any]:
    """The values at the path, a copy of `value` without them, and the holes that they leave.

    With no values the path is missing. A list on the way stands for each of its elements; an empty
    one, or a null, for a null.

    The holes mirror the way to the values: 0 for a value, None for nothing taken, a list for a
    list, and for an object `{key: [position, holes]}`, with the rest of its value if the key went.
    """
    if type(value) is not dict:
        if value is None:
            return [None], None, 0
        if isinstance(value, (list, tuple)):
            values, rests, holes = [], [], []
            for element in value:  # a comprehension would double the depth of the calls
                found, rest_of_element, own = take(element, path)
                values += found
                rests.append(rest_of_element)
                holes.append(own)
            return values if value else [None], rests, holes
        if not isinstance(value, Mapping):
            return [], value, None
    if path in value:
        rest = dict(value)
        found = rest.pop(path)
        values, own = ([found], 0) if type(found) is str else _leaves(found)
        return values, rest, {path: [list(value).index(path), own]}
    key = path
    while "." in key:  # the longest key wins
        key = key.rpartition(".")[0]
        if key in value:
            values, inner, own = take(value[key], path[len(key) + 1 :])
            if values:
                rest, hole = {**value, key: inner}, [list(value).index(key), own]
                if not (any(inner) if isinstance(inner, list) else inner):
                    hole.append(rest.pop(key))
                return values, rest, {key: hole}
    return [], value, None


def put_back(rest: Any, holes: Any, values: list[Any]) -> Any:
    """Undo `take`. The values are taken from the end of their list."""
    if holes is None:
        return rest
    if holes == 0:
        return values.pop()
    if isinstance(holes, list):
        if not holes:
            values.pop()
        whole = []
        for inner, own in zip(rest or [None] * len(holes), holes, strict=True):
            whole.append(put_back(inner, own, values))
        return whole
    [(key, (position, own, *gone))] = holes.items()
    others = dict(rest)
    value = put_back(others.pop(key, gone[0] if gone else None), own, values)
    items = list(others.items())
    items.insert(position, (key, value))
    return dict(items)


def has(value: Any, path: str) -> bool:
    return isinstance(value, Mapping) and bool(take(value, path)[0])


def is_ids(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return bool(value) and isinstance(value[0], Integral) and not isinstance(value[0], bool)
    return np.ndim(value) == 1 if hasattr(value, "__array__") else False


def choices(record: Any) -> str:
    """For a message: the paths of the record that lead to text or to ids."""
    return listed(dict.fromkeys(_paths(record, "")))


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:60]) for name in islice(names, FIELDS_SHOWN + 1)]
    if len(shown) > FIELDS_SHOWN:
        shown[-1] = "..."
    return ", ".join(shown) or "none"


def distinct(names: list[str]) -> list[str]:
    """A second column `note` becomes `note.1`, as in pandas."""
    taken, counts, result = set(names), dict[str, int](), []
    for name in names:
        unique = name
        if name in counts:
            while unique in taken:
                counts[name] += 1
                unique = f"{name}.{counts[name]}"
            taken.add(unique)
        counts.setdefault(name, 0)
        result.append(unique)
    return result


def _leaves(value: Any) -> tuple[list[Any], Any]:
    """With their holes."""
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "OUS":
        value = value.tolist()
    if not isinstance(value, (list, tuple)) or is_ids(value):
        return [value], 0
    leaves, holes = [], []
    for element in value:
        found, own = _leaves(element)
        leaves += found
        holes.append(own)
    return leaves or [None], holes


def _paths(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _paths(inner, f"{path}.{key}" if path else str(key))
    elif value is None or isinstance(value, (str, bytes)) or is_ids(value):
        yield path
    elif isinstance(value, (list, tuple)):
        for element in value[:ELEMENTS_SEARCHED]:
            yield from _paths(element, path)
