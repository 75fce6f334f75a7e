"""Opening several index files as one corpus: a list, or a folder with or without a manifest."""

import json
import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from ..errors import CollectionError, NewerIndexError
from ..support.failures import file_errors, parsing
from .index_file import IndexFile
from .lineage import refuse_doubles

MANIFEST = "mmmonkey.json"
MANIFEST_VERSION = 1
# A shard is one of the files of a cluster build. It counts only if the manifest lists it.
SHARD = re.compile(r"shard-[0-9a-f]{16}-\d+\.mmk")
# The names of files, such as READMEs and logs, that lie beside a corpus without being part of it.
NOTE = (
    r"(?is)(read_?me|licen[cs]e|copying|notice|notes?|todo|changelog|citation|authors|makefile"
    r"|checksums?|(md5|sha\d+)sums)(\.(txt|md|rst|html|cff))?|(readme|license)\W.*"
    r"|.*\.(md5|sha\d+|log|out|err|mmk\..*)|thumbs\.db|desktop\.ini|mmmonkey\.json"
)
FOLDERS_SEARCHED = 100  # the most subfolders to search for indexes that would be left out


def is_index_name(name: str) -> bool:
    return name.lower().endswith(".mmk")


def is_note(name: str) -> bool:
    return re.fullmatch(NOTE, name) is not None


def is_collection(files: Iterable[str]) -> bool:
    """Return whether a folder is a collection of indexes, given its files' relative paths.

    It is if it has a manifest, or more indexes than other files, not counting notes.
    """
    paths = list(files)
    if MANIFEST in paths:
        return True
    names = [path.rpartition("/")[2] for path in paths]
    indexes = sum(map(is_index_name, names))
    if not indexes:  # matching every name of a large folder is slow
        return False
    return indexes > sum(not is_index_name(name) and not is_note(name) for name in names)


def shard_name(build: str, number: int) -> str:
    return f"shard-{build}-{number:05}.mmk"


def manifest_text(content_ids: Mapping[str, str]) -> str:
    return json.dumps({"version": MANIFEST_VERSION, "shards": content_ids}, indent=1) + "\n"


def open_files(paths: Sequence[str]) -> list[IndexFile]:
    """Open the files, and those in the folders, and check that they make one corpus."""
    files = open_members(paths)
    opened = {os.path.abspath(file.path) for file in files}
    for folder in filter(os.path.isdir, paths):
        if passed := [path for path in _below(folder) if os.path.abspath(path) not in opened]:
            warnings.warn(
                f"{folder} is opened without the indexes in its subfolders, such as {passed[0]};"
                " list those folders too if they are part of the corpus.",
                stacklevel=2,
            )
    return files


def open_members(paths: Sequence[str]) -> list[IndexFile]:
    """Do as `open_files` does, but leave it to the caller to warn of indexes in subfolders."""
    wanted = [entry for path in paths for entry in _members(path)]
    if not wanted:
        message = f"There is no index in {' or '.join(paths) or 'an empty list'}"
        if below := [index for path in paths for index in _below(path)]:
            message += f"; name the subfolders that hold them, as {os.path.dirname(below[0])}"
        raise CollectionError(f"{message}.")
    files, places = [], set()
    for path, content_id in wanted:
        files.append(file := IndexFile(path))
        if content_id not in (None, file.directory.content_id):
            raise CollectionError(f"{path} is not the file that its folder's {MANIFEST} lists.")
        if (place := os.path.realpath(path)) in places:
            raise CollectionError(f"{path} is given twice, which would double its counts.")
        places.add(place)
        if rule := file.differs_from(files[0]):
            raise CollectionError(
                f"{path} and {files[0].path} cannot be one corpus: they differ in " + rule + "."
            )
    for folder in filter(os.path.isdir, paths):
        own = [file for file in files if Path(file.path).parent == Path(folder)]
        refuse_doubles(folder, own)
    return files


def _below(folder: str) -> list[str]:
    """List the indexes in a folder's subfolders. The search is bounded, as every open runs it."""
    found = []
    for parent, folders, names in islice(os.walk(folder), FOLDERS_SEARCHED):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if parent != folder:
            found += [os.path.join(parent, name) for name in sorted(filter(is_index_name, names))]
    return found


def _members(path: str) -> list[tuple[str, str | None]]:
    """List the index files at a path, each with the content id that a manifest requires, if any."""
    if not os.path.isdir(path):
        return [(path, None)]
    with file_errors("open", path):
        names = sorted(os.listdir(path), key=os.fsencode)
        shards = _read_manifest(Path(path, MANIFEST)) if MANIFEST in names else {}
    if not shards and any(map(SHARD.fullmatch, names)):
        raise CollectionError(f"{path} is incomplete: its build has not written {MANIFEST}.")
    if lost := shards.keys() - set(names):
        raise CollectionError(f"{path} is incomplete: it has lost {min(lost)}.")
    others = [n for n in names if is_index_name(n) and n[0] != "." and not SHARD.fullmatch(n)]
    return [(os.path.join(path, name), shards.get(name)) for name in [*shards, *others]]


def _read_manifest(path: Path) -> dict[str, str]:
    with parsing(str(path), "its list of files", is_json=True):
        manifest = json.loads(path.read_bytes())
        if manifest["version"] > MANIFEST_VERSION:
            raise NewerIndexError(f"{path} is newer than this mmmonkey; upgrade mmmonkey.")
        return {str(name): str(content_id) for name, content_id in dict(manifest["shards"]).items()}
