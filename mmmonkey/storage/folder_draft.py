"""Writing a folder of files, which are moved into place only once all of them are complete."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import ForeignFileError, UsageError
from ..support.argument_checks import PathLike
from ..support.failures import file_errors
from ..support.system.files import open_draft, set_access, sync_folder
from ..support.threads import in_parallel
from .index_file import is_index
from .output_guard import files_of
from .permissions import access_for

SYNCING_THREADS = 16  # they only wait for the disk


def check_folder(target: Path, paths: Iterable[Path], sources: Iterable[PathLike]) -> list[Path]:
    """Refuse to write these files in a folder if that would lose data. Return those that exist."""
    with file_errors("write", target):
        if target.exists() and not target.is_dir():
            raise ForeignFileError(f"{target} exists and is not a folder, so it is left alone.")
        existing = [target / path for path in paths if os.path.lexists(target / path)]
        inputs = {(s.st_dev, s.st_ino) for s in files_of(sources if existing else ()).values() if s}
        for path in existing:
            if not path.is_file() or is_index(path):
                raise ForeignFileError(
                    f"{path} exists and is not a corpus's file, so it is left alone."
                )
            if (path.stat().st_dev, path.stat().st_ino) in inputs:
                raise ForeignFileError(
                    f"{path} is one of the inputs, so it is left alone; write to another folder."
                )
    return existing


def refuse_inside(target: Path, folders: Iterable[PathLike]) -> None:
    for folder in filter(os.path.isdir, folders):
        if Path(os.path.realpath(target)).is_relative_to(os.path.realpath(folder)):
            raise UsageError(
                f"{target} would lie in {folder}, which would then hold its corpus twice; write it"
                " somewhere else."
            )


class FolderDraft:
    def __init__(self, target: Path, working_folder: Path, sources: Iterable[PathLike]) -> None:
        """Draft in `working_folder`, which must be private and on the target's file system."""
        self._target, self._root = Path(os.path.realpath(target)), working_folder / "draft"
        self._access = access_for(working_folder.with_suffix(".new"), files_of(sources))
        self.paths: dict[Path, None] = {}
        self._root.mkdir()

    def has(self, path: Path) -> bool:
        return os.path.lexists(self._root / path)

    @contextmanager
    def new_file(self, path: Path) -> Iterator[BinaryIO]:
        (self._root / path).parent.mkdir(parents=True, exist_ok=True)
        with open(self._root / path, "xb", opener=open_draft) as file:
            yield file
            set_access(file.fileno(), *self._access)
        self.paths[path] = None

    def publish(self) -> None:
        """Move the draft into place: atomically if the folder is new, or else file by file."""
        list(in_parallel(self._sync, self.paths, SYNCING_THREADS))
        folders = sorted({folder for path in self.paths for folder in path.parents} | {Path()})
        # Whoever may read the files may enter the folders, and nobody else sees their names.
        readers = self._access.mode & (stat.S_IRGRP | stat.S_IROTH)
        mode = stat.S_IRWXU | self._access.mode & (stat.S_IRWXG | stat.S_IRWXO) | readers >> 2
        for folder in folders:
            (self._root / folder).chmod(mode)
        self._move(Path())
        for folder in (self._target.parent, *(self._target / each for each in folders)):
            sync_folder(folder)

    def _move(self, path: Path) -> None:
        draft, target = self._root / path, self._target / path
        if draft.is_dir() and target.is_dir():
            for name in os.listdir(draft):
                self._move(path / name)
        else:
            os.replace(draft, target)

    def _sync(self, path: Path) -> None:
        with open(self._root / path, "r+b") as file:
            os.fsync(file.fileno())
