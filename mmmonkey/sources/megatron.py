"""Reading Megatron's pairs of files: ids in a `.bin`, and document starts in an `.idx`."""

import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..errors import InputError
from ..messages import option
from ..support.arrays import Array
from ..support.threads import slices
from ..text import batch
from .source_file import Advance, Source, mapped

HEADER = struct.Struct("<9sQBQ")  # signature, version, type of the ids, sequences
SIGNATURE = b"MMIDIDX\0\0"
TYPES = {1: "u1", 2: "i1", 3: "<i2", 4: "<i4", 5: "<i8", 8: "<u2", 9: "<u4", 10: "<u8"}


def megatron_arrays(
    source: Source, index: Source, stated: DTypeLike | None, advance: Advance
) -> Iterator[tuple[Array, bool]]:
    dtype, lengths, pointers, firsts = _read_index(index)
    if stated is not None and np.dtype(stated).itemsize != dtype.itemsize:
        raise InputError(f"{index} says that the ids are {dtype}; leave {option('dtype')} out.")
    data = mapped(source, text=False)
    misfit = InputError(f"{source} does not fit {index}, so one of them is truncated or damaged.")
    end = 0
    for piece in slices(len(lengths), batch.BATCH_SIZE):
        sizes = lengths[piece].astype(np.int64) * dtype.itemsize
        ends = end + np.cumsum(sizes)
        if sizes.min() < 0 or (pointers[piece] != ends - sizes).any():
            raise misfit
        end = int(ends[-1])
    if end != len(data):
        raise misfit

    def starts() -> Iterator[int]:
        yield 0
        for piece in slices(len(firsts) or len(pointers), batch.BATCH_SIZE):
            chosen = firsts[piece] if len(firsts) else np.arange(piece.start, piece.stop)
            if chosen.min() < 0 or chosen.max() > len(pointers):
                raise misfit
            yield from pointers[chosen[(chosen > 0) & (chosen < len(pointers))]].tolist()
        yield end

    for start, stop in pairwise(starts()):
        if stop < start:
            raise misfit
        yield data[start:stop].view(dtype), True
        advance(stop - start)


def _read_index(index: Source) -> tuple[np.dtype[Any], Array, Array, Array]:
    """Return the dtype, each sequence's length and offset, and each document's first sequence."""
    data = mapped(index)
    try:
        signature, version, code, sequences = HEADER.unpack_from(data.data)
        if (signature, version) != (SIGNATURE, 1) or code not in TYPES:
            raise InputError(
                f"{index} is not of Megatron's `mmap` kind, version 1, with whole numbers as ids."
            )
        place, documents = HEADER.size, 0
        if len(data) != place + 12 * sequences:  # fairseq's files have no table of documents
            place, documents = place + 8, struct.unpack_from("<Q", data.data, place)[0]
        lengths = np.frombuffer(data, "<i4", sequences, place)
        tables = np.frombuffer(data, "<i8", sequences + documents, place + lengths.nbytes)
    except (struct.error, ValueError, OverflowError):
        raise InputError(f"{index} is truncated or damaged.") from None
    # A table with only its opening 0 was never filled in.
    firsts = tables[sequences:] if documents > 1 else tables[:0]
    return np.dtype(TYPES[code]), lengths, tables[:sequences], firsts
