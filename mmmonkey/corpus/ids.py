"""Corpora that are ids already: arrays, raw files and infini-gram's folders."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import InputError, file_errors
from ..threads import slices
from . import batch
from .batch import Batch
from .files import Source, byte_blocks

Advance = Callable[[int], None]
SPARE = np.zeros(1, np.int64)
PIECE_COST = 16  # so that a batch of tiny documents is not a great many objects


def id_batches(
    arrays: Iterable[tuple[Array, bool]], separator: int | None, source: Source
) -> Iterator[Batch]:
    """Batch the arrays, each given with whether a document ends after it."""
    pieces: list[Array] = []
    ends: list[int] = []
    size, line = 0, 1
    for array, closes in arrays:
        if array.size and array.dtype.kind not in "iu":
            raise InputError(f"{source} holds {array.dtype} values, and ids are whole numbers.")
        for piece in slices(len(array), batch.BATCH_SIZE):
            if size + PIECE_COST * len(ends) >= batch.BATCH_SIZE:
                full = _batch(pieces, ends, separator, line, source)
                yield full._replace(unfinished=True)
                pieces, ends, size, line = [], [], 0, int(full.lines[-1])
            pieces.append(array[piece].copy())  # its producer may use it again
            size += len(pieces[-1])
        if closes:
            pieces.append(SPARE)
            ends.append(size)
            size += 1
    yield _batch(pieces, ends, separator, line, source)


def _batch(
    pieces: list[Array], closed: list[int], separator: int | None, line: int, source: Source
) -> Batch:
    data = np.concatenate([*pieces, SPARE], dtype=np.int64, casting="unsafe")
    ends = np.array([*closed, len(data) - 1])
    if separator is not None:
        is_end = data.view(np.uint64) == separator % 2**64
        is_end[ends] = True
        ends = np.flatnonzero(is_end)
        data[ends] = 0
    if data.min() < 0:
        raise InputError(f"{source} holds an id outside the range from 0 to 2^63 - 1.")
    return Batch(data, ends, ends, line + np.arange(len(ends)), source.name).of_ids(data, ends)


def npy_arrays(source: Source, advance: Advance) -> Iterator[tuple[Array, bool]]:
    """A 1-D array is one run of ids; a 2-D array has a document in each row."""
    try:
        with file_errors("read", source):
            array = np.asarray(np.lib.format.open_memmap(source.path, "r"))
    except (ValueError, EOFError, SyntaxError) as error:
        raise InputError(f"{source} is not a whole, uncompressed .npy array ({error}).") from None
    if array.ndim not in (1, 2):
        raise InputError(f"{source} has {array.ndim} dimensions, and ids need 1 or 2.")
    for row in np.atleast_2d(array):
        for piece in slices(len(row), batch.BATCH_SIZE):
            yield row[piece], piece.stop == len(row)
            advance(row[piece].nbytes)


def raw_arrays(
    source: Source, dtype: np.dtype[Any], advance: Advance
) -> Iterator[tuple[Array, bool]]:
    left_over = b""
    for block in byte_blocks(source, advance, text=False):
        block = left_over + block
        ids = np.frombuffer(block, dtype, len(block) // dtype.itemsize)
        left_over = block[ids.nbytes :]
        yield ids, False
    if left_over:
        raise InputError(f"{source} ends inside an id, so it is truncated or is not {dtype}.")


def infini_gram_shards(folder: Source) -> list[Source]:
    """The token files of an infini-gram index, or none if the folder is not one."""
    if not ((folder.path / "tokenized.0").is_file() and (folder.path / "offset.0").is_file()):
        return []
    shards = sum(path.suffix[1:].isdigit() for path in folder.path.glob("tokenized.*"))
    names = [f"tokenized.{shard}" for shard in range(shards)]
    return [Source(folder.path / name, f"{folder.name}/{name}") for name in names]


def infini_gram_type(shard: Source) -> np.dtype[Any]:
    """The shard does not state its ids' width, but its table has one pointer for each id."""
    size = shard.size()
    table = Source(shard.path.with_stem("table"), shard.name)
    pointer = ((size - 1).bit_length() + 7) // 8
    for width in 1, 2, 4:
        if size * pointer == table.size() * width:
            return np.dtype(f"<u{width}")
    raise InputError(f"{shard} does not fit {table}, so one of them is truncated.")
