"""Arrays that were worked out from an index, kept in a file of the same container beside it."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..errors import Error, file_errors
from ..system import map_file
from .layout import unpack
from .publishing import publishing
from .reading import SIDE_FILE, is_index, is_intact
from .writing import Writer

VERSION = 1


def side_arrays(
    beside: Path | None, name: str, content_id: str, fill: Callable[[Writer], None]
) -> dict[str, Array]:
    """From the side file, if that is current and intact; else `fill` makes it anew.

    With no index to stand `beside`, or where nothing can be written, the file is a temporary one.
    """
    settings = {SIDE_FILE: name, "version": str(VERSION), "content_id": content_id}

    def written(writer: Writer) -> dict[str, Array]:
        fill(writer)
        writer.finish(settings)
        return {section.name: writer.read_back(section) for section in writer.sections}

    if beside is not None:
        path = beside.with_name(f"{beside.name}.{name}.stats")
        with suppress(OSError, Error):
            return _read(path, settings)
        with suppress(OSError, Error), publishing(path) as writer:
            shutil.copymode(beside, writer.file.name)
            return written(writer)
    with file_errors("write in", tempfile.gettempdir()), tempfile.TemporaryFile() as file:
        return written(Writer(file))


def _read(path: Path, settings: dict[str, str]) -> dict[str, Array]:
    if not is_index(path):
        raise FileNotFoundError
    with path.open("rb") as file:
        data = memoryview(map_file(file.fileno(), random=False))
    directory = unpack(data, str(path))
    if directory.settings != settings or not all(is_intact(data, s) for s in directory.sections):
        raise FileNotFoundError
    return {s.name: np.frombuffer(data[s.extent], s.type) for s in directory.sections}
