"""The indexes that a server offers, under names that do not reveal their paths."""

import os
import re
import tempfile
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import Any

from ..errors import ReplacedIndexError, UsageError
from ..index import Index
from ..support.argument_checks import as_paths

State = tuple[int, ...] | None

NOTHING = "(?!)"  # a regular expression that never matches


class Corpora:
    def __init__(self, paths: dict[str, list[str]], states: dict[str, dict[str, State]]) -> None:
        """For each name, take the paths to open and the recorded state of each file."""
        self._paths, self._states, self.names = paths, states, list(paths)
        self._opened: dict[str, Index] = {}
        # The folders that replies must not reveal. A root, such as / or C:\, gives nothing away.
        ups = (str(up) for files in states.values() for path in files for up in Path(path).parents)
        folders = (folder for folder in {tempfile.gettempdir(), *ups} if len(folder) > 3)
        longest_first = sorted(folders, key=len, reverse=True)
        self._folders = "|".join(re.escape(each + os.sep) for each in longest_first) or NOTHING

    @classmethod
    def of(cls, given: Any) -> "Corpora":
        """Open the indexes, and name each after its first file or folder."""
        indexes: dict[str, Index] = {}
        is_one = isinstance(given, str) or not isinstance(given, Iterable)
        for each in [given] if is_one else given:
            paths = each.reader.paths if isinstance(each, Index) else as_paths(each)
            index = Index(list(map(os.path.abspath, paths)))
            stem = Path(index.reader.paths[0]).name.removesuffix(".mmk")
            stem = stem.encode(errors="replace").decode()
            names = chain([stem], (f"{stem}-{number}" for number in count(2)))
            indexes[next(name for name in names if name not in indexes)] = index
        if not indexes:
            raise UsageError("There is no index to serve.")
        files = {name: list(map(str, each.reader.file_paths)) for name, each in indexes.items()}
        states = {name: {path: _state_of(path) for path in paths} for name, paths in files.items()}
        return cls({name: each.reader.paths for name, each in indexes.items()}, states)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle no open index. Each is opened on first use, so a lost one affects no other."""
        return Corpora, (self._paths, self._states)

    def named(self, name: str | None) -> Index:
        """Return an index unless its files have changed, as reading it could then crash."""
        if name is None and len(self.names) == 1:
            name = self.names[0]
        if name is not None and name not in self._paths:
            name = name.removesuffix(".mmk")
        if name is None or name not in self._paths:
            raise UsageError(f"The index must be one of {', '.join(map(repr, self.names))}.")
        for path, state in self._states[name].items():
            if _state_of(path) != state:
                raise ReplacedIndexError(f"{path} has changed; start the server again.")
        if name not in self._opened:
            self._opened[name] = Index(self._paths[name])
            self._opened[name].reader.name = name
        return self._opened[name]

    def without_paths(self, message: str) -> str:
        return re.sub(self._folders, "", message)


def _state_of(path: str) -> State:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
