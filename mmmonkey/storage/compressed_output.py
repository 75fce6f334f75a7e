"""Output that is compressed if its name ends in .gz or the like."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from xopen import xopen

from ..support.argument_checks import PathLike
from .atomic_replace import replacing
from .output_guard import PACKINGS, FileKind, opens_with


def opens_unpacked_with(pattern: bytes) -> Callable[[BinaryIO], bool]:
    """Return a test like that of `opens_with`, which first decompresses the file if need be."""

    def recognises(file: BinaryIO) -> bool:
        try:
            with xopen(file, "rb", threads=0) as unpacked:
                return opens_with(pattern)(unpacked)
        except Exception:  # each decompressor raises its own type
            return False

    return recognises


@contextmanager
def replacing_packed(
    target: Path, kind: FileKind, sources: Iterable[PathLike]
) -> Iterator[BinaryIO]:
    """Replace `target` as `replacing` does, compressing the output if its extension says so."""
    packing = target.suffix.lower()
    with (
        replacing(target, kind, sources) as file,
        packed(file, packing[1:] if packing in PACKINGS else None) as out,
    ):
        yield out


def packed(file: BinaryIO, packing: Any) -> AbstractContextManager[BinaryIO]:
    """Wrap a file to compress it as gz, bz2, xz or zst, or not if None. The file stays open."""
    return xopen(file, "wb", format=packing, threads=0) if packing else nullcontext(file)
