"""Output that is compressed if its name ends in .gz or the like."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from ..support.checks import PathLike
from .guard import PACKINGS, Kind, opens_with
from .publishing import replacing


def opens_unpacked_with(pattern: bytes) -> Callable[[BinaryIO], bool]:
    """As `opens_with`, for what a file holds, however it is packed."""

    def recognises(file: BinaryIO) -> bool:
        try:
            with xopen(file, "rb", threads=0) as unpacked:
                return opens_with(pattern)(unpacked)
        except Exception:  # each decompressor has its own
            return False

    return recognises


@contextmanager
def replacing_packed(target: Path, kind: Kind, sources: Iterable[PathLike]) -> Iterator[BinaryIO]:
    """As `replacing`."""
    packing = target.suffix.lower()
    with replacing(target, kind, sources) as file:
        if packing in PACKINGS:
            with xopen(file, "wb", format=packing[1:], threads=0) as out:
                yield out
        else:
            yield file
