"""Reading the folders that infini-gram's indexer writes."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..support.arrays import Array
from ..text.batch import Batch
from .id_reader import IdRecord, id_record_batches, raw_arrays
from .json_text import as_metadata
from .record_reader import lines_of
from .source_file import Advance, Source, byte_blocks, text_blocks

USUAL_VERSION, BACKWARDS_VERSION = 4, 5
OWN_FILES = re.compile(r"(tokenized|table|offset|metadata|metaoff|unigram)\.\d+")


class Shard(NamedTuple):
    tokens: Source
    width: int  # of an id, in bytes
    metadata: Source | None


def shards_among(files: Mapping[str, Source]) -> list[Shard]:
    """Return the shards among a folder's files, or none if it is not an infini-gram index."""
    if {"tokenized", "offset", "table"} <= files.keys():
        raise InputError(
            f"{files['tokenized']} is of an infini-gram index of version 6, and only versions 4"
            " and 5 can be read."
        )
    numbers = [int(name[10:]) for name in filter(re.compile(r"tokenized\.\d+").fullmatch, files)]
    if not numbers or f"offset.{min(numbers)}" not in files:
        return []
    shards = []
    for number in range(max(numbers) + 1):
        tokens, table = files.get(f"tokenized.{number}"), files.get(f"table.{number}")
        if tokens is None or table is None:
            raise InputError(
                f"{files[f'offset.{min(numbers)}']} is of an infini-gram index that has lost"
                f" {'table' if tokens else 'tokenized'}.{number}."
            )
        shards.append(Shard(tokens, _width(tokens, table), files.get(f"metadata.{number}")))
    return shards


def shard_batches(shard: Shard, version: int | None, advance: Advance) -> Iterator[Batch]:
    for name, same in groupby(_named_records(shard, version, advance), itemgetter(0)):
        records = map(itemgetter(1), same)
        yield from id_record_batches(records, None, shard.tokens._replace(name=name), None)


def _width(tokens: Source, table: Source) -> int:
    """Infer the bytes per id, which no file states, from the table's one pointer per id."""
    size = tokens.size()
    pointer = ((size - 1).bit_length() + 7) // 8
    for width in 1, 2, 4:
        if size * pointer == table.size() * width:
            return width
    raise InputError(f"{tokens} does not fit {table}, so one of them is truncated.")


def _named_records(
    shard: Shard, version: int | None, advance: Advance
) -> Iterator[tuple[str, IdRecord]]:
    documents = _documents(shard, advance)
    if version == BACKWARDS_VERSION:
        documents = (ids[::-1] for ids in documents)
    if shard.metadata is None:
        for number, ids in enumerate(documents, 1):
            yield shard.tokens.name, IdRecord([ids], number)
        return
    blocks = text_blocks(byte_blocks(shard.metadata, text=True), shard.metadata, "utf-8", "strict")
    for document, line in zip_longest(documents, lines_of(blocks, shard.metadata)):
        origin = _origin(line)
        if document is None or origin is None:
            raise InputError(f"{shard.metadata} does not fit {shard.tokens}, so one is damaged.")
        yield origin[0], IdRecord([document], *origin[1:])


def _origin(line: Any) -> tuple[str, int, bytes] | None:
    """Parse a line of metadata as a document's file, line and fields; or None if it is bad."""
    try:
        entry = json.loads(line)
        return str(entry["path"]), int(entry["linenum"]) + 1, as_metadata(dict(entry["metadata"]))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return None


def _documents(shard: Shard, advance: Advance) -> Iterator[Array]:
    """Split a shard's ids into documents. The greatest possible id marks the start of each."""
    dtype = np.dtype(f"<u{shard.width}")
    held: list[Array] = []
    for ids, _ in raw_arrays(shard.tokens, dtype, advance):
        start = 0
        for mark in np.flatnonzero(ids == np.iinfo(dtype).max).tolist():
            if held or mark:  # no document comes before the first mark
                yield np.concatenate([*held, ids[start:mark]]) if held else ids[start:mark]
            held, start = [], mark + 1
        if len(ids):
            held.append(ids[start:])
    if held:
        yield np.concatenate(held)
