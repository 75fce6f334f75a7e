"""An input file, on disk or in an archive, and its content as bytes or as text."""

import codecs
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, Protocol

import numpy as np

from ..errors import InputError
from ..messages import in_flags, in_keywords, option
from ..support.arrays import Array
from ..support.failures import file_errors
from ..support.system.files import READ_BYTES
from ..support.threads import slices
from ..text import batch
from ..text._characters import count_line_feeds
from .decompression import PACKING_BY_SUFFIX, SIGNATURE_SIZE, BlockFile, packing_of, peek, unpacked
from .formats import HEAD_SIZE
from .left_out import LeftOut

STANDARD_INPUT = Path("-")

Advance = Callable[[int], None]  # a progress callback, given the stored bytes just read


class Archive(Protocol):
    sequential: bool  # reaching a member means decompressing all that come before it

    def blocks(self, member: "ArchiveMember", size: int) -> Iterator[bytes]: ...

    def close(self) -> None: ...


class ArchiveMember(NamedTuple):
    archive: Archive
    name: str
    place: int  # its index in a zip, or its offset in a tar
    size: int


class Source(NamedTuple):
    location: str | Path  # of the file, or of its archive. A Path is slow to make for every file
    name: str  # what the index records; it never tells where on the machine the corpus was
    share: range | None = None  # the bytes, or the Parquet row groups, to read if not all
    first_line: int = 1
    member: ArchiveMember | None = None
    piped: bool = False  # it can be read only once
    seen_size: int | None = None  # of a file on disk, when it was found

    @property
    def path(self) -> Path:
        return Path(self.location)

    def __str__(self) -> str:
        if self.member:
            return f"{self.path}/{self.member.name}"
        return "standard input" if self.piped and self.path == STANDARD_INPUT else str(self.path)

    @property
    def filename(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def last_suffix(self) -> str:
        return _split_suffix(self.name)[1]

    @property
    def compressed(self) -> bool:
        return self.last_suffix in PACKING_BY_SUFFIX

    @property
    def suffix(self) -> str:
        """Return the suffix that names the format, ignoring a compression suffix after it."""
        stem, suffix = _split_suffix(self.name)
        return _split_suffix(stem)[1] if suffix in PACKING_BY_SUFFIX else suffix

    def size(self) -> int:
        if self.member:
            return self.member.size
        if self.seen_size is not None:
            return self.seen_size
        with file_errors("read", self):
            return 0 if self.piped else self.path.stat().st_size


def _split_suffix(name: str) -> tuple[str, str]:
    stem, _, ending = name.rpartition(".")
    has_one = stem and stem[-1] != "/" and "/" not in ending
    return (stem, "." + ending.lower()) if has_one else (name, "")


class UnfitError(InputError):
    """A file holds no data of the wanted kind. If it is in a folder, it is just left out."""

    def __init__(self, path: object, reason: str, advice: str = "") -> None:
        super().__init__(str(path), reason, advice)
        self.left_out = LeftOut(str(path), reason, advice)

    def __str__(self) -> str:
        return in_keywords(self.left_out.describe())

    def for_command(self) -> str:
        return in_flags(self.left_out.describe())


def name_sources(paths: list[Path]) -> list[Source]:
    """Make a source of each path, named relative to the deepest folder that holds them all."""
    places = [os.path.abspath(path) for path in paths if path != STANDARD_INPUT]
    root = os.path.commonpath([os.path.dirname(place) for place in places] or ["."])
    return [
        Source(path, "-", piped=True)
        if path == STANDARD_INPUT
        else Source(path, Path(os.path.relpath(path, root)).as_posix(), piped=_is_pipe(path))
        for path in paths
    ]


def _is_pipe(path: Path) -> bool:
    return not os.path.isfile(path) and not os.path.isdir(path) and os.path.exists(path)


def unheeded(_: int) -> None:
    """Ignore progress. This is the `Advance` for reading that is not the build's own."""


def byte_blocks(source: Source, advance: Advance = unheeded, *, text: bool) -> Iterator[bytes]:
    """Yield the file's content in blocks, decompressed.

    Raw bytes and ids can start like a compressed file by chance, so unless `text` is true, only the
    file's name can mark it as compressed.
    """
    blocks = _stored_blocks(source, advance, batch.BATCH_SIZE)
    if source.share or not (text or source.compressed):
        return blocks
    return unpacked(blocks, source.last_suffix, source)


def head_of(source: Source, *, text: bool) -> bytes:
    """Return the first `HEAD_SIZE` bytes of what `byte_blocks` would yield."""
    if (head := plain_start(source, HEAD_SIZE)) is not None:
        return head
    blocks = _stored_blocks(source, unheeded, HEAD_SIZE)
    if text or source.compressed:
        blocks = unpacked(blocks, source.last_suffix, source)
    return peek(blocks, HEAD_SIZE, b"")[0]


def plain_start(source: Source, most: int) -> bytes | None:
    """Return the first bytes of a file on disk, using only three system calls.

    Return None if it is compressed, has changed or cannot be read. The general path handles those.
    """
    if source.seen_size is None or source.share:
        return None
    try:
        descriptor = os.open(source.location, READ_BYTES)
        try:
            start = os.read(descriptor, min(most, source.seen_size + 1))
        finally:
            os.close(descriptor)
    except OSError:
        return None
    is_whole = len(start) == min(most, source.seen_size)
    return start if is_whole and not packing_of(start, source.last_suffix) else None


def is_packed(source: Source) -> bool:
    head = next(_stored_blocks(source, unheeded, SIGNATURE_SIZE), b"")
    return packing_of(head, source.last_suffix) is not None


def _stored_blocks(source: Source, advance: Advance, size: int) -> Iterator[bytes]:
    with file_errors("read", source):
        for block in (
            source.member.archive.blocks(source.member, size)
            if source.member
            else _file_blocks(source, size)
        ):
            advance(len(block))
            yield block


def _file_blocks(source: Source, size: int) -> Iterator[bytes]:
    opened: AbstractContextManager[IO[bytes]] = (
        nullcontext(sys.stdin.buffer)
        if source.piped and source.path == STANDARD_INPUT
        else open(source.location, "rb")  # noqa: SIM115
    )
    with opened as file:
        if source.share:
            file.seek(source.share.start)
            for piece in slices(len(source.share), size):
                yield file.read(piece.stop - piece.start)
        else:
            while block := file.read(size):
                yield block


@contextmanager
def seekable(source: Source, *, text: bool = True) -> Iterator[IO[bytes]]:
    """Open a file for random access. A compressed or archived one is first copied to disk."""
    if source.piped:
        raise InputError(f"This format cannot be read from {source}; give the file's name.")
    source = source._replace(share=None)
    if source.member or ((text or source.compressed) and is_packed(source)):
        with file_errors("unpack", source), tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(BlockFile(byte_blocks(source, text=text)), copy)
            copy.seek(0)
            yield copy
    else:
        with file_errors("read", source), source.path.open("rb") as file:
            yield file


def mapped(source: Source, *, text: bool = True) -> Array:
    """Return the file's content as a memory-mapped array of bytes."""
    with seekable(source, text=text) as file:
        return np.asarray(np.memmap(file, mode="r") if file.read(1) else np.empty(0, np.uint8))


def text_blocks(
    blocks: Iterable[bytes], source: Source, encoding: str, errors: str
) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    offset, line = source.share.start if source.share else 0, source.first_line
    try:
        for block in blocks:
            offset += len(block)
            text = decoder.decode(block)
            line += count_line_feeds(text)
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        place = "its start"
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
            place = f"line {line:,}, byte {offset - len(error.object) + error.start + 1:,}"
        raise InputError(
            f"{source} is not {encoding} text at {place}; name its encoding with"
            f" {option('encoding')} (cp1252 or utf-16, say), let bad bytes through with"
            f" {option('errors', 'replace')}, or, if it is ids, give their {option('dtype')}."
        ) from None


def read_small_text(path: Path, most: int) -> str:
    """Read a user's UTF-8 file, such as a list, of at most `most` characters."""
    try:
        with file_errors("read", path), path.open(encoding="utf-8-sig") as file:
            # One read of that size would take that much memory, however short the file.
            text = "".join(islice(iter(lambda: file.read(1 << 16), ""), (most >> 16) + 1))
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as that.") from None
    if len(text) > most:
        raise InputError(f"{path} is too long: it may have {most:,} characters.")
    return text
