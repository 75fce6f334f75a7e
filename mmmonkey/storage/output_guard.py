"""Checks that an output path is safe to write. They run before any work is done for the file."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..errors import ForeignFileError, UsageError
from ..support.argument_checks import PathLike
from ..support.failures import file_errors
from ..support.system.files import STANDARD_INPUT_FILE
from .collection import is_collection, is_index_name
from .header import MAGIC
from .permissions import Access, Files, access_for, status_of

PACKINGS = (".gz", ".bz2", ".xz", ".zst")
# Extensions that imply a file's type. Any other extension is allowed for any kind of output.
TELLING_ENDING = re.compile(
    r"""\.(mmk|stats|arpa|html?|xhtml|png|svg|pdf|jpe?g|gif|tiff?|eps
    |txt|text|md|rst|tex|log|xml|json|jsonl|jsonlines|ndjson|jl|ya?ml|toml|ini|py|ipynb|sh
    |csv|tsv|parquet|pq|arrow|feather|np[yz]|pkl|pt|safetensors|sqlite3?|docx?|xlsx?|odt|rtf|epub
    |gz|gzip|bz2|xz|zst|zstd|lz4|zip|tar|tgz|7z)""",
    re.VERBOSE,
)
OPENING_SIZE = 4096


class FileKind(NamedTuple):
    """A kind of file that we write."""

    name: str  # as it appears in a message, such as "an index"
    endings: tuple[str, ...]  # extensions, with the usual one first
    recognises: Callable[[BinaryIO], bool]  # whether an existing file may be overwritten
    packs: bool = False  # whether a compression extension may follow its own
    replaceable: str = ""  # a name for the files that it may overwrite, if narrower than `name`


def opens_with(pattern: bytes) -> Callable[[BinaryIO], bool]:
    """Return a test of a file's first bytes. An empty file, as `mktemp` makes, passes too."""
    return lambda file: bool(re.match(rb"(?s)\Z|" + pattern, file.read(OPENING_SIZE)))


INDEX = FileKind("an index", (".mmk",), lambda file: file.read(len(MAGIC)) == MAGIC)
MANIFEST_FILE = FileKind("a manifest", (".json",), opens_with(rb'\0|\s*\{\s*"(version|shards)"'))


def check_output(target: Path, kind: FileKind, sources: Iterable[PathLike]) -> Access:
    """Refuse a target that would lose data or has a misleading name. Return its permissions.

    `sources` are the files and folders that it is made from, with `-` for standard input.
    """
    files = files_of(sources)
    with file_errors("write", target):
        if target.exists():
            _refuse_input(target, files)
        refuse_other_kind(target, kind)
        _refuse_other_name(target, kind)
        return access_for(_real(target), files)


def refuse_output(target: Path, kind: FileKind, sources: Iterable[PathLike]) -> None:
    """Run `check_output` early, examining the sources only if the target already exists."""
    check_output(target, kind, sources if os.path.exists(target) else ())


def sources_of(result: object) -> list[PathLike]:
    """Return the files that a result came from, if it records them, as a `Table` does."""
    return list(getattr(result, "source_paths", ()))


def refuse_other_kind(target: Path, kind: FileKind) -> None:
    """Refuse to overwrite a file of another kind, judging by its contents and not its name."""
    if not target.exists():
        return
    if target.is_file():
        with open(target, "rb") as file:
            if kind.recognises(file):
                return
    hint = "; the last argument names the index to write" if kind is INDEX else ""
    name = kind.replaceable or kind.name
    raise ForeignFileError(f"{target} exists and is not {name}, so it is left alone{hint}.")


def _refuse_input(target: Path, files: Files) -> None:
    own = target.stat()
    if any(status and os.path.samestat(status, own) for status in files.values()):
        raise ForeignFileError(
            f"{target} is one of the inputs, so it is left alone; give the output another name."
        )


def _refuse_other_name(target: Path, kind: FileKind) -> None:
    name = Path(target.name.lower())
    ending = Path(name.stem).suffix if kind.packs and name.suffix in PACKINGS else name.suffix
    if TELLING_ENDING.fullmatch(ending) and ending not in kind.endings:
        raise UsageError(
            f"{target} would be {kind.name}, which does not match the extension {ending};"
            f" end its name in {kind.endings[0]}."
        )


def files_of(sources: Iterable[PathLike]) -> Files:
    """Return the status of every file in `sources`, keyed by its real path.

    There may be very many, so a regular file takes only one system call.
    """
    files: Files = {}
    real_folder = cache(lambda folder: os.path.join(os.path.realpath(folder), ""))
    for source in (os.fspath(each) for each in sources):
        status = None if source == "-" else status_of(source, follow_symlinks=False)
        if status and stat.S_ISREG(status.st_mode):
            folder, name = os.path.split(source)
            files[real_folder(folder) + name] = status
        else:
            files |= {str(_real(path)): status_of(path) for path in _files_behind(Path(source))}
    return files


def _files_behind(path: Path) -> Iterator[Path]:
    if path == Path("-"):
        path = Path(STANDARD_INPUT_FILE)
    if os.path.isdir(path):
        yield from _files_below(path)
    elif os.path.isfile(path) or not os.path.exists(path):  # skip pipes: their mode means nothing
        yield path


def _files_below(top: Path) -> list[Path]:
    """List the files that a reader may use: a collection's indexes, or else all unhidden files."""
    files: list[Path] = []
    seen = {_real(top)}
    for folder, inner, names in os.walk(top, followlinks=True):
        inner[:] = [n for n in inner if n[0] != "." and _real(Path(folder, n)) not in seen]
        seen.update(_real(Path(folder, name)) for name in inner)
        files += [Path(folder, name) for name in names if name[0] != "."]
    if is_collection(file.relative_to(top).as_posix() for file in files):
        return [file for file in files if is_index_name(file.name)]
    return files


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
