"""Side files, which cache arrays computed from an index, beside it and in the same container."""

import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..errors import DamagedIndexError, DamagedSideFileError, Error
from ..support._pages import Checked
from ..support.failures import file_errors
from ..support.system.memory_map import map_file
from .atomic_replace import publishing
from .header import MAGIC, unpack
from .index_file import SIDE_FILE, is_index
from .output_guard import FileKind
from .page_sums import pages_of
from .section_writer import PAGE, SectionWriter

VERSION = 4
SMALL = 4 << 20  # bytes, which take about a millisecond to check

_may_write = True


def write_no_side_files() -> None:
    """Stop this process from writing side files. Missing ones are built as temporary files."""
    global _may_write
    _may_write = False


def _was_side_file(file: BinaryIO) -> bool:
    """Return whether a file is a side file, even a damaged one.

    It is if it still starts or ends like one, or if a crash has left zeros in its place.
    """
    data = map_file(file.fileno(), random=True)
    with suppress(Error):
        return SIDE_FILE in unpack(data, "").settings
    start, end = bytes(data[: len(MAGIC)]), bytes(data[-PAGE:])
    return MAGIC.startswith(start) or not any(start) or f"{SIDE_FILE}=".encode() in end


STATISTICS = FileKind("a side file", (".stats",), _was_side_file)


def side_arrays(
    indexes: Sequence[Path],
    name: str,
    content_id: str,
    fill: Callable[[SectionWriter], None],
    *,
    anew: bool = False,
) -> dict[str, Checked]:
    """Return the arrays of a side file, calling `fill` to rebuild it if it is stale or missing.

    The file lies beside the first of `indexes`. It is temporary if there are no indexes, or if it
    cannot be written there.
    """
    settings = {SIDE_FILE: name, "version": str(VERSION), "content_id": content_id}

    def written(writer: SectionWriter) -> dict[str, Checked]:
        fill(writer)
        writer.finish(settings)
        return {section.name: Checked(writer.read_back(section)) for section in writer.sections}

    if indexes:
        path = indexes[0].with_name(f"{indexes[0].name}.{name}.stats")
        if not anew:
            with suppress(OSError, ValueError, Error):
                if (current := _read_if_current(path, settings)) is not None:
                    return current
        if _may_write:
            with suppress(OSError, Error), publishing(path, STATISTICS, indexes) as writer:
                return written(writer)
    with file_errors("write in", tempfile.gettempdir()), tempfile.TemporaryFile() as file:
        return written(SectionWriter(file))


def _read_if_current(path: Path, settings: dict[str, str]) -> dict[str, Checked] | None:
    if not is_index(path):
        return None
    with path.open("rb") as file:
        data, status = map_file(file.fileno(), random=False), os.fstat(file.fileno())
    directory = unpack(data, str(path))
    if directory.settings != settings:
        return None

    def discarded(fault: str) -> Exception:
        """Delete the damaged file. The error promises a rebuild only if the file is gone."""
        if _may_write:
            with suppress(OSError):
                if path.exists() and os.path.samestat(path.stat(), status):  # not yet rebuilt
                    path.unlink()
                return DamagedSideFileError(str(path), fault)
        return DamagedIndexError(str(path), fault)

    pages = pages_of(data, directory.sections, discarded)
    if len(data) <= SMALL:  # damage found now causes a rebuild, instead of failing a later call
        pages.check_all()
    return {
        s.name: Checked(np.frombuffer(data[s.extent], s.type), pages) for s in directory.sections
    }
