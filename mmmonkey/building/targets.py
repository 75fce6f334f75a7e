"""Where a build from indexes may be written."""

import os
import warnings
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from ..sources.files import Source
from ..sources.folders import files_in
from ..storage.collection import SHARD, is_collection, is_index_name
from ..storage.reading import is_index
from ..support.failures import file_errors
from ..wording import option


class Target(NamedTuple):
    """The index to write, as the search for inputs needs to know it."""

    path: Path

    def is_file(self, source: Source) -> bool:
        return source.filename == self.path.name and is_same_file(source.path, self.path)

    def check_against(self, collection: Path) -> None:
        refuse_doubling(collection, self.path)


def is_same_file(path: Path, other: Path) -> bool:
    return os.path.realpath(path) == os.path.realpath(other)


def names_collection(folder: Path) -> bool:
    return is_collection(file.name[1:] for file in files_in(Source(folder, "")))


def refuse_doubling(folder: Path, target: Path) -> None:
    """For a collection that is read, in whole or in part."""
    if any(is_same_file(folder, each) for each in (target, *_folders_showing(target))):
        raise UsageError(
            f"{folder} would then hold its corpus twice; build the merged index somewhere else."
        )


def refuse_replacing(indexes: list[Path], target: Path) -> None:
    """`build shelf/*.mmk`, with its target forgotten, would take the last input for it."""
    is_taken = is_index(target) or (target.is_dir() and names_collection(target))
    # A target that is also an input was named twice, on purpose, and loses nothing.
    if is_taken and not any(is_same_file(path, target) for path in indexes):
        raise UsageError(
            f"{target} exists, and a build from indexes replaces it only with "
            + option("overwrite", True)
            + "; the last argument names the index to write."
        )


def check_merge(indexes: list[Path], target: Path) -> None:
    """A folder that holds a merged index and its parts counts them twice when it is opened.

    The working folder, and one of mostly other files, may never be opened, so they get a warning.
    """
    parts = [path for path in indexes if not is_same_file(path, target)]
    for folder in _folders_showing(target):
        if held := _held_in(folder, parts):
            if names_collection(folder) and not is_same_file(folder, Path()):
                refuse_doubling(folder, target)
            warnings.warn(
                f"{target} will repeat {folder / held[0]}, so opening their folder as one corpus"
                " would double counts; keep them in different folders.",
                stacklevel=1,
            )
            return


def check_shards_folder(indexes: list[Path], folder: Path) -> None:
    """A build on a cluster replaces the folder's shards, but its other indexes stay."""
    if not all(map(SHARD.fullmatch, _held_in(folder, indexes))):
        refuse_doubling(folder, folder)


def _folders_showing(target: Path) -> tuple[Path, Path]:
    """A target that is a link is written where it leads, and is then found in both folders."""
    return target.parent, Path(os.path.realpath(target)).parent


def _held_in(folder: Path, indexes: list[Path]) -> list[str]:
    """The names that these indexes have in the folder, be they links or not."""
    if not (folder.is_dir() and os.access(folder, os.R_OK)):
        return []
    real = set(map(os.path.realpath, indexes))
    with file_errors("read", folder):
        names = sorted(filter(is_index_name, os.listdir(folder)))
    return [name for name in names if os.path.realpath(folder / name) in real]
