"""Checks on the path that a build writes to, which matter when its inputs are indexes."""

import os
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from ..messages import option
from ..sources.folder_walk import files_in
from ..sources.source_file import Source
from ..storage.collection import is_collection
from ..storage.index_file import is_index


class Target(NamedTuple):
    """The index to be written, which the search for inputs must not take for an input."""

    path: Path

    def is_file(self, source: Source) -> bool:
        return source.filename == self.path.name and is_same_file(source.path, self.path)


def is_same_file(path: Path, other: Path) -> bool:
    return os.path.realpath(path) == os.path.realpath(other)


def names_collection(folder: Path) -> bool:
    return is_collection(file.name[1:] for file in files_in(Source(folder, "")))


def refuse_replacing(indexes: list[Path], target: Path) -> None:
    """Refuse to replace an existing index in a build from indexes.

    If the user forgets the target, `build shelf/*.mmk` would take the last input for it.
    """
    is_taken = is_index(target) or (target.is_dir() and names_collection(target))
    # A target that is also an input was named twice, on purpose, and loses nothing.
    if is_taken and not any(is_same_file(path, target) for path in indexes):
        raise UsageError(
            f"{target} exists, and a build from indexes replaces it only with"
            f" {option('overwrite', True)}; the last argument names the index to write."
        )
