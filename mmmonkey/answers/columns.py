"""Rows with each field of their metadata as a column of its own, for a spreadsheet."""

import pickle
from collections.abc import Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from ..index.readers.metadata_fields import column_name
from .rows import Fields, Rows

AT_ONCE = 1 << 10  # rows
IN_MEMORY = 1 << 24  # bytes


def with_plain_columns(rows: Rows) -> Rows:
    """Only the last row settles what the columns are, so the rows wait in a temporary file."""
    own = [name for name in rows.columns if name != "metadata"]
    paths: dict[str, None] = {}
    file, each, blocks = SpooledTemporaryFile(IN_MEMORY), iter(rows.rows), 0  # noqa: SIM115
    while block := list(islice(each, AT_ONCE)):
        flat = [([row[name] for name in own], _by_path(row["metadata"])) for row in block]
        for _, metadata in flat:
            paths |= dict.fromkeys(metadata)
        pickle.dump(flat, file)
        blocks += 1
    columns = [*own, *(column_name(path, own) for path in paths)]
    return Rows(columns, _read_back(file, blocks, columns, list(paths)))


def _read_back(
    file: IO[bytes], blocks: int, names: list[str], paths: list[str]
) -> Iterator[Fields]:
    with file:
        file.seek(0)
        for _ in range(blocks):
            for cells, metadata in pickle.load(file):
                yield dict(zip(names, [*cells, *map(metadata.get, paths)], strict=True))


def _by_path(metadata: Any) -> dict[str, Any]:
    """A test item's own field of that name may hold anything."""
    if isinstance(metadata, dict):
        return dict(_leaves(metadata))
    return {} if metadata is None else {"metadata": metadata}


def _leaves(fields: Fields, before: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, f"{before}{key}.")
        else:
            yield before + key, value
