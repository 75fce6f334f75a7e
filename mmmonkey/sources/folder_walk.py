"""Walking a folder, skipping files that are hidden or excluded."""

import fnmatch
import os
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ..support.failures import file_errors
from .source_file import Source


class Exclusions:
    """A test of which paths to skip in one folder or archive. Paths are relative to its root."""

    def __init__(self, globs: Sequence[str], root: Source) -> None:
        typed = f"{root.path.as_posix()}/"
        paths = (glob.replace(os.sep, "/").removeprefix("./").rstrip("/") for glob in globs)
        patterns = [fnmatch.translate(path.removeprefix(typed)) for path in paths]
        self._pattern = re.compile(f"(?s:.*/)?(?:{'|'.join(patterns)})") if patterns else None

    def cover(self, path: str) -> bool:
        """Return whether the path, or a folder above it, is hidden or matches a glob."""
        if path.startswith(".") or "/." in path:
            return True
        if self._pattern is None:
            return False
        return any(map(self._pattern.match, accumulate(path.split("/"), "{}/{}".format)))


def files_in(folder: Source, exclude: Sequence[str] = ()) -> Iterator[Source]:
    """Yield every file below a folder, in sorted order."""
    exclusions = Exclusions(exclude, folder)

    def walk(source: Source, prefix: str, above: tuple[str, ...]) -> Iterator[Source]:
        real = os.path.realpath(source.path)
        if real in above:  # a link back to where we came from
            return
        with file_errors("read", source), os.scandir(source.path) as listing:
            entries = [entry for entry in listing if not exclusions.cover(prefix + entry.name)]
            entries.sort(key=lambda entry: os.fsencode(entry.name))  # the same under every locale
            for entry in entries:
                child = Source(entry.path, f"{source.name}/{entry.name}")
                if entry.is_dir():
                    yield from walk(child, f"{prefix}{entry.name}/", (*above, real))
                elif entry.is_file() or not child.path.exists():  # a dead link is an error later
                    yield child

    return walk(folder, "", ())
