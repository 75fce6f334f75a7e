"""The indexes that a server has, under names that are no paths."""

import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..index import Index
from ..index.caches import files_of
from ..support.checks import as_paths


class Corpora:
    def __init__(self, indexes: dict[str, Index]) -> None:
        self._indexes, self.names = indexes, list(indexes)
        for name, index in indexes.items():
            index.contents.name = name
        files = [path for index in indexes.values() for path in files_of(index.contents)]
        folders = {tempfile.gettempdir(), *(str(up) for path in files for up in path.parents)}
        longest_first = sorted((each for each in folders if len(each) > 3), key=len, reverse=True)
        self._folders = "|".join(re.escape(each + os.sep) for each in longest_first) or "(?!)"

    @classmethod
    def of(cls, given: Any) -> "Corpora":
        """Each is named for its first file or folder."""
        indexes: dict[str, Index] = {}
        is_one = isinstance(given, str) or not isinstance(given, Iterable)
        for each in [given] if is_one else given:
            paths = each.contents.paths if isinstance(each, Index) else as_paths(each)
            index = Index(list(map(os.path.abspath, paths)))
            name = stem = Path(index.contents.paths[0]).name.removesuffix(".mmk")
            for number in range(2, len(indexes) + 2):
                name = f"{stem}-{number}" if name in indexes else name
            indexes[name.encode(errors="replace").decode()] = index
        if not indexes:
            raise UsageError("There is no index to serve.")
        return cls(indexes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpora, (self._indexes,)

    def named(self, name: str | None) -> Index:
        if name is None and len(self.names) == 1:
            return self._indexes[self.names[0]]
        if name is not None and (index := self._indexes.get(name.removesuffix(".mmk"))):
            return index
        raise UsageError(f"The index must be one of {', '.join(map(repr, self.names))}.")

    def without_paths(self, message: str) -> str:
        return re.sub(self._folders, "", message)
