"""The shape of every answer, and its JSON."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from ..support.control_characters import UNSAFE

Fields = Mapping[str, Any]

STRICT_JSON = json.JSONEncoder(ensure_ascii=False, allow_nan=False)


class Rows(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Fields]  # each has those keys, in that order. They may be read only once
    summary: Fields = MappingProxyType({})  # of the whole answer, however few rows are given


class Blocks(NamedTuple):
    """Rows that come very many at a time."""

    columns: Sequence[str]
    blocks: Iterable[Sequence[list[Any]]]  # each has a list for each column


def rows_of(columns: Sequence[str], results: Iterable[Any]) -> Rows:
    """Those fields of some named tuples."""
    return Rows(columns, ({name: getattr(each, name) for name in columns} for each in results))


def json_line(row: object) -> str:
    line = as_json(row)
    if line.isascii() and "\x7f" not in line:  # the other controls are escaped already
        return line
    return re.sub(UNSAFE, lambda found: f"\\u{ord(found[0]):04x}", line)


def as_json(value: object) -> str:
    """JSON has no infinity and no NaN, so they become null."""
    try:
        return STRICT_JSON.encode(value)
    except ValueError:
        return STRICT_JSON.encode(json.loads(json.dumps(value), parse_constant=lambda _: None))


def as_text(tokens: str | Iterable[int]) -> str:
    return tokens if isinstance(tokens, str) else " ".join(map(str, tokens))
