"""Finding the input files, and reading them as bytes or as text."""

import codecs
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from xopen import xopen

from ..errors import InputError, file_errors, first_line
from ..threads import slices
from . import batch

STANDARD_INPUT = Path("-")
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


class Source(NamedTuple):
    path: Path
    name: str  # what the index records; it never tells where on the machine the corpus was
    share: range | None = None  # the bytes, or the Parquet row groups, to read if not all
    first_line: int = 1

    def __str__(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else str(self.path)

    @property
    def compressed(self) -> bool:
        return self.path.suffix.lower() in COMPRESSED

    @property
    def suffix(self) -> str:
        return (self.path.with_suffix("") if self.compressed else self.path).suffix.lower()

    def size(self) -> int:
        with file_errors("read", self):
            return 0 if self.path == STANDARD_INPUT else self.path.stat().st_size


def name_sources(paths: list[Path]) -> list[Source]:
    """Name each path from the deepest folder that holds them all."""
    places = [os.path.abspath(path) for path in paths if path != STANDARD_INPUT]
    root = os.path.commonpath([os.path.dirname(place) for place in places] or ["."])
    return [
        Source(
            path, "-" if path == STANDARD_INPUT else Path(os.path.relpath(path, root)).as_posix()
        )
        for path in paths
    ]


def files_in(folder: Source) -> Iterator[Source]:
    """Every file below a folder, in sorted order, except hidden ones."""

    def walk(source: Source, above: tuple[Path, ...]) -> Iterator[Source]:
        real = source.path.resolve()
        if real in above:  # a link back to where we came from
            return
        with file_errors("read", source):
            names = [name for name in os.listdir(source.path) if not name.startswith(".")]
        names.sort(key=os.fsencode)  # the same order under every locale
        for name in names:
            child = Source(source.path / name, f"{source.name}/{name}")
            if child.path.is_dir():
                yield from walk(child, (*above, real))
            elif child.path.is_file() or not child.path.exists():  # a dead link is an error later
                yield child

    return walk(folder, ())


def byte_blocks(source: Source, advance: Callable[[int], None], *, text: bool) -> Iterator[bytes]:
    """The file's content, decompressed. `advance` hears of the bytes read from disk.

    Raw bytes and ids can begin like an archive by chance, so only their name makes them one.
    """
    with file_errors("read", source), ExitStack() as stack:
        raw: BinaryIO = sys.stdin.buffer
        if source.path != STANDARD_INPUT:
            raw = stack.enter_context(source.path.open("rb"))
        if source.share:
            raw.seek(source.share.start)
            for block_range in slices(len(source.share), batch.BATCH_SIZE):
                yield raw.read(block_range.stop - block_range.start)
            return
        with _archive_errors(source):
            file = raw
            if text or source.compressed:
                file = xopen(raw, "rb", threads=0)
            if file is not raw:
                stack.enter_context(file)
            if source.compressed and raw.seekable() and not source.size():
                raise EOFError("it is empty")
            done = 0
            while block := file.read(batch.BATCH_SIZE):
                position = raw.tell() if raw.seekable() else done + len(block)
                advance(position - done)
                done = position
                yield block


def text_blocks(
    blocks: Iterable[bytes], source: Source, encoding: str, errors: str
) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    offset, line = source.share.start if source.share else 0, source.first_line
    try:
        for block in blocks:
            offset += len(block)
            text = decoder.decode(block)
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        place = "its start"
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
            place = f"line {line:,}, byte {offset - len(error.object) + error.start + 1:,}"
        raise InputError(
            f"{source} is not {encoding} text at {place}; name its encoding with --encoding"
            " (cp1252 or utf-16, say), or let bad bytes through with --errors replace."
        ) from None


def read_small_text(path: Path, most: int) -> str:
    """A list that a user has written, in UTF-8."""
    try:
        with file_errors("read", path), path.open(encoding="utf-8-sig") as file:
            # One read of that size would take that much memory, however short the file.
            text = "".join(islice(iter(lambda: file.read(1 << 16), ""), (most >> 16) + 1))
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as that.") from None
    if len(text) > most:
        raise InputError(f"{path} is too long: it may have {most:,} characters.")
    return text


@contextmanager
def _archive_errors(source: Source) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Each compression library has exceptions of its own, with no base in common.
        if isinstance(error, MemoryError) or getattr(error, "errno", None):
            raise
        raise InputError(
            f"{source} is a truncated or damaged archive ({first_line(error)})."
        ) from error
