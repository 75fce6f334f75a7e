"""Finding a record's fields by their paths, such as `messages.content`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, islice, pairwise
from numbers import Integral
from typing import Any

import numpy as np

USUAL_FIELD = "text"
EACH = "*"  # the wildcard step of a path
JOINED = "joined"  # marks the holes of a list whose values were taken as one text
FIELDS_SHOWN = 20
ELEMENTS_SEARCHED = 100  # how many elements of a list are searched for paths to suggest

Taken = tuple[list[Any], Any, Any]  # values, the rest, and holes


def take(value: Any, path: str, *, as_text: bool = False) -> Taken:
    """Return the values at a path, a copy of `value` without them, and the holes that they leave.

    No values means that the path is missing. A list along the path stands for each of its elements,
    and an empty list or a null for one null. `*` stands for each value of an object. With
    `as_text`, the parts of a message, such as `{"type": "bold", "text": "a"}`, give their text.

    The holes mirror the path to the values: 0 for a value, None for nothing taken, a list for a
    list, and `{key: [position, holes]}` for an object, plus the rest of its value if a key was
    removed.
    """
    if type(value) is not dict:
        if value is None:
            return [None], None, 0
        if isinstance(value, (list, tuple)):
            values, rests, holes = [], [], []
            for element in value:  # a comprehension would double the recursion depth
                found, rest_of_element, own = take(element, path, as_text=as_text)
                values += found
                rests.append(rest_of_element)
                holes.append(own)
            return values if value else [None], rests, holes
        if not isinstance(value, Mapping):
            return [], value, None
    if type(value.get(path)) is str:
        rest = dict(value)
        return [rest.pop(path)], rest, {path: [list(value).index(path), 0]}
    if path in value:
        return _without(value, {path: _leaves(value[path], as_text)})
    key = path
    while "." in key:  # the longest key wins
        key = key.rpartition(".")[0]
        if key in value and (taken := take(value[key], path[len(key) + 1 :], as_text=as_text))[0]:
            return _without(value, {key: taken})
    step, _, way = path.partition(".")
    if step != EACH:
        return [], value, None
    each = {
        key: take(inner, way, as_text=as_text) if way else _leaves(inner, as_text)
        for key, inner in value.items()
    }
    return _without(value, {key: taken for key, taken in each.items() if taken[0]})


def put_back(rest: Any, holes: Any, values: list[Any]) -> Any:
    """Undo `take`. The values are popped from the end of their list."""
    if holes is None:
        return rest
    if holes == 0:
        return values.pop()
    if isinstance(holes, list):
        if not holes:
            values.pop()
        elif holes[0] == JOINED:
            _, starts, holes = holes
            text = values.pop()
            values += [text[start:end] for start, end in pairwise([*starts, None])][::-1]
        whole = []
        for inner, own in zip(rest or [None] * len(holes), holes, strict=True):
            whole.append(put_back(inner, own, values))
        return whole
    others, filled = dict(rest or {}), []
    for key, (position, own, *gone) in holes.items():
        inner = others.pop(key, gone[0] if gone else None)
        filled.append((position, key, put_back(inner, own, values)))
    items = list(others.items())
    for position, key, value in filled:
        items.insert(position, (key, value))
    return dict(items)


def has(value: Any, path: str) -> bool:
    return isinstance(value, Mapping) and bool(take(value, path)[0])


def leads_through(paths: Iterable[str], key: str) -> bool:
    return any(f"{path}.".startswith((f"{key}.", f"{EACH}.")) for path in paths)


def is_ids(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return bool(value) and isinstance(value[0], Integral) and not isinstance(value[0], bool)
    return np.ndim(value) == 1 if hasattr(value, "__array__") else False


def choices(record: Any) -> str:
    """List the record's paths that lead to text or to ids, for an error message."""
    paths = list(dict.fromkeys(_paths(record, "")))
    inner = Counter(path.partition(".")[2] for path in paths)
    # If every value has the same fields, then the values are records, so suggest a wildcard.
    of_each = [
        f"{EACH}.{path}" for path, count in inner.items() if path and 1 < count == len(record)
    ]
    return listed(of_each + paths)


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:60]) for name in islice(names, FIELDS_SHOWN + 1)]
    if len(shown) > FIELDS_SHOWN:
        shown[-1] = "..."
    return ", ".join(shown) or "none"


def distinct(names: list[str]) -> list[str]:
    """Make column names unique: a second `note` becomes `note.1`, as in pandas."""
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


def _without(value: Mapping[str, Any], taken: dict[str, Taken]) -> Taken:
    """Combine the results of `take` for some keys of an object. Emptied keys are removed."""
    values, rest, holes = [], dict(value), {}
    for position, key in enumerate(value):
        if key in taken:
            found, rest[key], own = taken[key]
            values += found
            holes[key] = [position, own]
            if not (any(rest[key]) if isinstance(rest[key], list) else rest[key]):
                gone = rest.pop(key)
                holes[key] += [] if gone is None else [gone]
    return values, rest, holes or None


def _leaves(value: Any, as_text: bool) -> Taken:
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "OUS":
        value = value.tolist()
    if not isinstance(value, (list, tuple)) or is_ids(value):
        return [value], None, 0
    # Telegram and the chat APIs write a message as parts, some of which are pictures.
    has_parts = as_text and any(isinstance(part, Mapping) and "type" in part for part in value)
    leaves, rests, holes = [], [], []
    for element in value:
        is_part = has_parts and isinstance(element, Mapping)
        found, rest, own = take(element, USUAL_FIELD) if is_part else _leaves(element, as_text)
        leaves += found
        rests.append(rest)
        holes.append(own)
    if has_parts and 0 in holes and all(type(leaf) is str for leaf in leaves):  # running text
        return ["".join(leaves)], rests, [JOINED, [0, *accumulate(map(len, leaves[:-1]))], holes]
    if not leaves and value:
        return [None], rests, [JOINED, [], holes]
    return leaves or [None], rests if any(rests) else None, holes


def _paths(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _paths(inner, f"{path}.{key}" if path else str(key))
    elif value is None or isinstance(value, (str, bytes, int, float)) or is_ids(value):
        yield path
    elif isinstance(value, (list, tuple)):
        for element in value[:ELEMENTS_SEARCHED]:
            yield from _paths(element, path)
