"""Finding a record's fields by their paths, such as `messages.content`."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

USUAL_FIELD = "text"
FIELDS_SHOWN = 20
ELEMENTS_SEARCHED = 100  # of a list, for paths to suggest


def take(value: Any, path: str) -> tuple[list[Any], Any]:
    """The values at the path, and a copy of `value` without them. With no values it is missing.

    A list on the way stands for each of its elements; an empty one, or a null, for a null.
    """
    if value is None:
        return [None], None
    if isinstance(value, (list, tuple)):
        values, rests = [], []
        for element in value:  # a comprehension would double the depth of the calls
            found, rest_of_element = take(element, path)
            values += found
            rests.append(rest_of_element)
        return values if value else [None], rests
    if not isinstance(value, Mapping):
        return [], value
    if path in value:
        return list(_leaves(value[path])), {k: v for k, v in value.items() if k != path}
    key = path
    while "." in key:  # the longest key wins
        key = key.rpartition(".")[0]
        if key in value:
            values, inner = take(value[key], path[len(key) + 1 :])
            if values:
                rest = {**value, key: inner}
                if not (any(inner) if isinstance(inner, list) else inner):
                    del rest[key]
                return values, rest
    return [], value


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
    """A second column `note` becomes `note.1`, as in pandas. Those with no name get none."""
    taken, counts, result = set(names), dict[str, int](), []
    for name in names:
        unique = name
        if name and name in counts:
            while unique in taken:
                counts[name] += 1
                unique = f"{name}.{counts[name]}"
            taken.add(unique)
        counts.setdefault(name, 0)
        result.append(unique)
    return result


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "OUS":
        value = value.tolist()
    if isinstance(value, (list, tuple)) and not is_ids(value):
        for element in value or [None]:
            yield from _leaves(element)
    else:
        yield value


def _paths(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _paths(inner, f"{path}.{key}" if path else str(key))
    elif value is None or isinstance(value, (str, bytes)) or is_ids(value):
        yield path
    elif isinstance(value, (list, tuple)):
        for element in value[:ELEMENTS_SEARCHED]:
            yield from _paths(element, path)
