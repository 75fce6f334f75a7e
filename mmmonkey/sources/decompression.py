"""Decompressing gzip, bzip2, xz and Zstandard, as streams of blocks."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, AnyStr

from ..errors import Error, InputError
from ..support.failures import first_line
from ..text import batch

PACKING_BY_SUFFIX = {
    **dict.fromkeys((".gz", ".gzip"), "gz"),
    **dict.fromkeys((".bz2", ".bzip2"), "bz2"),
    **dict.fromkeys((".zst", ".zstd"), "zst"),
    ".xz": "xz",
}
SIGNATURES = re.compile(
    rb"(?P<gz>\x1f\x8b\x08)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zst>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
SIGNATURE_SIZE = 10


class BlockFile(io.BufferedIOBase):
    """A file object over a stream of blocks, for libraries that need one. It seeks only forward."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks, self._block, self._position = filter(None, blocks), io.BytesIO(), 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            raise io.UnsupportedOperation("a stream is not read all at once")
        pieces = [self._block.read(size)]
        lacking = size - len(pieces[0])
        while lacking and (block := next(self._blocks, b"")):
            self._block = io.BytesIO(block)
            pieces.append(self._block.read(lacking))
            lacking -= len(pieces[-1])
        self._position += size - lacking
        return b"".join(pieces)

    def tell(self) -> int:
        return self._position

    def seek(self, position: int, whence: int = io.SEEK_SET) -> int:
        if whence != io.SEEK_SET or position < self._position:
            raise io.UnsupportedOperation("a stream cannot go back")
        while self.read(min(position - self._position, batch.BATCH_SIZE)):
            pass
        return self._position


def peek(blocks: Iterable[AnyStr], size: int, empty: AnyStr) -> tuple[AnyStr, Iterator[AnyStr]]:
    """Return the first `size` bytes or characters, and an iterator over all the blocks."""
    rest, taken, length = iter(blocks), [], 0
    while length < size and (block := next(rest, None)) is not None:
        taken.append(block)
        length += len(block)
    return empty.join(taken)[:size], chain(taken, rest)


def packing_of(head: bytes, suffix: str) -> str | None:
    """Detect compression by signature, or else by suffix, so that a bad signature is an error."""
    if signed := SIGNATURES.match(head):
        return signed.lastgroup
    # `a.parquet.gzip` is named for how its pages are compressed, not the whole file.
    return None if head.startswith(b"PAR1") else PACKING_BY_SUFFIX.get(suffix)


def unpacked(blocks: Iterable[bytes], suffix: str, source: object) -> Iterator[bytes]:
    head, blocks = peek(blocks, SIGNATURE_SIZE, b"")
    packing = packing_of(head, suffix)
    if packing is None:
        yield from blocks
        return
    with damage_errors(source):
        if not head:
            raise EOFError("it is empty")
        if packing == "bz2":
            import bz2

            yield from _streams(blocks, bz2.BZ2Decompressor, 1)
        elif packing == "xz":
            import lzma

            yield from _streams(blocks, lzma.LZMADecompressor, 4)
        else:
            from xopen import xopen

            packed: Any = BlockFile(blocks)
            with xopen(packed, "rb", threads=0, format=packing) as file:
                yield from iter(lambda: file.read(batch.BATCH_SIZE), b"")


def _streams(blocks: Iterable[bytes], start: Callable[[], Any], alignment: int) -> Iterator[bytes]:
    """Decompress concatenated streams, which may have NULs between in multiples of `alignment`.

    The file objects of `bz2` and `lzma` stop silently at padding, and at a damaged later stream.
    """
    stream, padding = None, 0
    for data in blocks:
        while data or (stream and not stream.needs_input):
            if stream is None:
                unpadded = data.lstrip(b"\0")
                padding, data = padding + len(data) - len(unpadded), unpadded
                if not data:
                    break
                if padding % alignment:
                    raise ValueError("its padding is cut short")
                stream = start()
            if block := stream.decompress(data, batch.BATCH_SIZE):
                yield block
            data = b""
            if stream.eof:
                data, stream = stream.unused_data, None
    if stream or padding % alignment:
        raise EOFError("its end is missing")


@contextmanager
def damage_errors(source: object) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Each library has exceptions of its own, with no base in common.
        if isinstance(error, (Error, MemoryError)) or getattr(error, "errno", None):
            raise
        raise InputError(
            f"{source} is a truncated or damaged archive ({first_line(error)})."
        ) from error
