"""Giving each field of the rows' metadata a column of its own, for a spreadsheet."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from ..index.readers.metadata_fields import column_name
from ..verbs.answer import Block, Blocks, Fields

IN_MEMORY = 1 << 24  # bytes


def with_metadata_columns(columns: Sequence[str], blocks: Iterable[Block]) -> Blocks:
    """Flatten metadata into columns. Any row may add one, so all wait in a temporary file."""
    at = columns.index("metadata")
    paths: dict[str, None] = {}
    file, count = SpooledTemporaryFile(IN_MEMORY), 0  # noqa: SIM115
    for block in blocks:
        flat = list(map(_by_path, block[at]))
        for metadata in flat:
            paths |= dict.fromkeys(metadata)
        pickle.dump(([*block[:at], *block[at + 1 :]], flat), file)
        count += 1
    own = [*columns[:at], *columns[at + 1 :]]
    names = [*own, *(column_name(path, own) for path in paths)]
    return Blocks(names, _read_back(file, count, list(paths)))


def _read_back(file: IO[bytes], count: int, paths: list[str]) -> Iterator[Block]:
    with file:
        file.seek(0)
        for _ in range(count):
            own, flat = pickle.load(file)
            yield [*own, *([metadata.get(path) for metadata in flat] for path in paths)]


def _by_path(metadata: Any) -> dict[str, Any]:
    """Flatten metadata by dotted path. A test item's own `metadata` field may be of any type."""
    if isinstance(metadata, dict):
        return dict(_leaves(metadata))
    return {} if metadata is None else {"metadata": metadata}


def _leaves(fields: Fields, before: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, f"{before}{key}.")
        else:
            yield before + key, value
