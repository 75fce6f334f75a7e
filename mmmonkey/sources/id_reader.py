"""Reading corpora that are already token ids: arrays, raw files and records."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import prod
from tokenize import TokenError
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..messages import option
from ..support.arrays import Array
from ..support.failures import first_line
from ..support.threads import slices
from ..text import batch
from ..text.batch import RECORD_COST, Batch, Given
from ..text.batch_drafts import Draft
from ..text.characters import LINE_FEED
from ..text.document_cutter import Labels
from .record_shapes import header_of
from .source_file import Advance, Source, byte_blocks, mapped

SPARE = np.zeros(1, np.int64)  # the slot after a document, for its closing 0
NPY_HEADER_LIMIT = 1 << 16
LOOSE_IDS = header_of("ids", "file", ids=True)


class IdRecord(NamedTuple):
    runs: list[Array]  # ids have no blank line to join fields with, so each run is a document
    line: int
    metadata: bytes = b""
    shape: bytes = b""
    raw: Any = None


def as_ids(values: Any, place: str) -> Array:
    """Check the ids and return a copy, since the producer may reuse its array."""
    try:
        ids = np.array(values)
    except ValueError:
        ids = np.array(None)
    if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
        raise InputError(f"{place} holds ids that are not whole numbers from 0 to 2^63 - 1.")
    return ids


def id_record_batches(
    records: Iterable[IdRecord], separator: int | None, source: Source, header: bytes | None
) -> Iterator[Batch]:
    """Batch records of ids. With no `header`, they are plain documents that have metadata."""

    def weigh(record: IdRecord) -> int:
        return sum(map(len, record.runs)) + len(record.metadata) + RECORD_COST

    for some in batch.in_groups(records, weigh, batch.BATCH_SIZE):
        runs, lines, *rest = zip(*some, strict=True)
        made = _record_batch(runs, Labels(header or b"", np.array(lines), *rest), separator, source)
        yield made if header else _alone(made)


def _record_batch(
    runs: Sequence[list[Array]], labels: Labels, separator: int | None, source: Source
) -> Batch:
    each = [run for own in runs for run in own]
    lengths = np.fromiter(map(len, each), np.int64)
    ends = np.cumsum(lengths + 1) - 1
    pieces = [piece for run in each for piece in (run, SPARE)]
    whole = _batch(pieces[:-1], ends[:-1].tolist(), separator, source)
    owners = ends[np.cumsum(list(map(len, runs))) - 1].searchsorted(whole.ends)
    firsts, spans = owners.searchsorted(np.arange(len(runs) + 1)), np.arange(len(owners))
    empty_lines = Given(np.full(len(spans), LINE_FEED, np.uint8), spans, spans)
    metadata = labels.metadata
    return whole._replace(
        lines=labels.lines[owners],
        metadata=[metadata[owner] for owner in owners.tolist()] if any(metadata) else [],
        skipped=int((lengths == 0).sum()),
        records=labels.at(firsts[:-1], firsts[1:] - 1, owners)._replace(text=empty_lines),
    )


def _alone(ids: Batch) -> Batch:
    """Mark a batch's documents as belonging to no record."""
    return ids._replace(records=None, header=LOOSE_IDS)


def id_batches(
    arrays: Iterable[tuple[Array, bool]], separator: int | None, source: Source
) -> Iterator[Draft]:
    """Batch the arrays, each of which is paired with whether a document ends after it."""

    def make(pieces: list[Array], ends: list[int], unfinished: bool) -> list[Batch]:
        made = _batch(pieces, ends, separator, source)
        return [_alone(made)._replace(unfinished=unfinished, passes=len(made.ends) - 1)]

    pieces: list[Array] = []
    ends: list[int] = []
    size = 0
    for array, closes in arrays:
        if array.size and array.dtype.kind not in "iu":
            raise InputError(f"{source} holds {array.dtype} values, and ids are whole numbers.")
        for piece in slices(len(array), batch.BATCH_SIZE):
            if size + RECORD_COST * len(ends) >= batch.BATCH_SIZE:
                yield partial(make, pieces, ends, True)
                pieces, ends, size = [], [], 0
            pieces.append(array[piece].copy())  # its producer may reuse the array
            size += len(pieces[-1])
        if closes:
            pieces.append(SPARE)
            ends.append(size)
            size += 1
    yield partial(make, pieces, ends, False)


def _batch(pieces: list[Array], closed: list[int], separator: int | None, source: Source) -> Batch:
    data = np.concatenate([*pieces, SPARE], dtype=np.int64, casting="unsafe")
    ends = np.array([*closed, len(data) - 1])
    if separator is not None:
        is_end = data.view(np.uint64) == separator % 2**64
        is_end[ends] = True
        ends = np.flatnonzero(is_end)
        data[ends] = 0
    if data.min() < 0:
        raise InputError(f"{source} holds an id outside the range from 0 to 2^63 - 1.")
    return Batch(data, ends, ends, 1 + np.arange(len(ends)), source.name).of_ids(data, ends)


def npy_arrays(source: Source, advance: Advance) -> Iterator[tuple[Array, bool]]:
    """Yield the ids of a .npy file. A 1-D array is one run; a 2-D array has a document per row."""
    rest = mapped(source)
    while True:  # `numpy.save` can add one array after another to a file
        array, rest = _first_array(rest, source)
        if array.ndim not in (1, 2):
            raise InputError(f"{source} has {array.ndim} dimensions, and ids need 1 or 2.")
        for row in np.atleast_2d(array):
            for piece in slices(len(row), batch.BATCH_SIZE):
                yield row[piece], piece.stop == len(row)
                advance(row[piece].nbytes)
        if not len(rest):
            return


def _first_array(data: Array, source: Source) -> tuple[Array, Array]:
    npy, header = np.lib.format, io.BytesIO(data[:NPY_HEADER_LIMIT].tobytes())
    try:
        major, _ = npy.read_magic(header)
        read = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
        shape, by_column, dtype = read(header)
        array = np.frombuffer(data, dtype, prod(shape), header.tell())
        rest = data[header.tell() + array.nbytes :]
        return array.reshape(shape, order="F" if by_column else "C"), rest
    except (ValueError, SyntaxError, TokenError, TypeError, OverflowError) as error:
        raise InputError(
            f"{source} is not a whole .npy array of ids ({first_line(error)}); if it is raw ids,"
            f" give their {option('dtype')}."
        ) from None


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
