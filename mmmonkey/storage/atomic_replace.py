"""Replacing a file atomically, by writing a temporary draft beside it and renaming that."""

import os
import platform
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO, TypeVar

from ..support.argument_checks import PathLike
from ..support.failures import file_errors
from ..support.system.files import (
    claim,
    give_up_claim,
    make_private,
    open_draft,
    set_access,
    sync_folder,
)
from .checkpoint import Checkpoint, is_checkpoint
from .output_guard import FileKind, check_output, refuse_other_kind
from .section_writer import SectionWriter

Item = TypeVar("Item")


@contextmanager
def publishing(
    target: Path, kind: FileKind, sources: Iterable[PathLike]
) -> Iterator[SectionWriter]:
    """Replace `target` atomically with a container file, and yield a writer for its sections."""
    with replacing(target, kind, sources) as file:
        yield SectionWriter(file)


@contextmanager
def replacing(target: Path, kind: FileKind, sources: Iterable[PathLike]) -> Iterator[BinaryIO]:
    """Check the output, then yield a private draft that replaces `target` if the block succeeds.

    An OSError in the block is reported as a write failure, unless it comes through `as_input`.
    """
    access, real = check_output(target, kind, sources), Path(os.path.realpath(target))
    try:
        with file_errors("write", target):
            _remove_useless(real)
            file = _new_draft(real)
            try:
                yield file
                file.flush()
                set_access(file.fileno(), *access)
                os.fsync(file.fileno())
                refuse_other_kind(target, kind)  # such a file may have appeared meanwhile
                os.replace(file.name, real)
            finally:
                _discard(file)
    except _InputFailed as carrier:
        [failure] = carrier.args
        context = failure.__context__
        try:
            raise failure
        finally:
            failure.__context__ = context  # do not chain it to the wrapper
    sync_folder(real.parent)


@contextmanager
def checkpointing(target: Path, identity: bytes, *, lasting: bool) -> Iterator[Checkpoint]:
    """Yield a checkpoint. A `lasting` one survives Ctrl-C, for the next build of `target`."""
    real = Path(os.path.realpath(target))
    file, keep = _take_over_checkpoint(real) or _new_draft(real), False
    try:
        yield Checkpoint(file, identity, lasting=lasting)
    except KeyboardInterrupt:
        keep = is_checkpoint(file)
        raise
    finally:
        if keep:
            give_up_claim(file)
        else:
            _discard(file)


@contextmanager
def working_folder(target: Path) -> Iterator[Path]:
    """Yield a private temporary folder, beside `target` or inside it if that is a folder.

    If this process is killed, a later run removes the folder.
    """
    real = Path(os.path.realpath(target))
    real = real / real.name if real.is_dir() else real
    _remove_useless(real)
    file = _new_draft(real)
    try:
        _folder_of(file).mkdir(0o700)
        yield _folder_of(file)
    finally:
        _discard(file)


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Yield a `working_folder` in the system's temporary directory."""
    with ExitStack() as stack:
        with file_errors("write in", tempfile.gettempdir()):
            folder = stack.enter_context(working_folder(Path(tempfile.gettempdir())))
        yield folder


def as_input(items: Iterable[Item]) -> Iterator[Item]:
    """Wrap input that is read inside `replacing`, so that its errors are not blamed on writing."""
    try:
        yield from items
    except OSError as error:
        raise _InputFailed(error) from None


class _InputFailed(Exception):
    """A wrapper that carries an input's OSError past the handlers for write failures."""


def remove_drafts(folder: Path) -> None:
    """Remove all the abandoned drafts in a folder, including checkpoints."""
    for file in _abandoned(folder):
        _discard(file)


def _tag(name: str) -> str:
    # Hash the name, since a target's own may already be as long as the file system allows.
    return sha256(os.fsencode(name)).hexdigest()[:10]


def _new_draft(target: Path) -> BinaryIO:
    while True:
        name = f".mmmonkey-{_tag(target.name)}-{_tag(platform.node())}-{secrets.token_hex(6)}.tmp"
        file = open(target.with_name(name), "x+b", opener=open_draft)  # noqa: SIM115
        claim(file.fileno(), wait=True)
        if os.path.exists(file.name):  # another run may have removed it before it was locked
            return file
        file.close()


def _folder_of(draft: BinaryIO) -> Path:
    """Return a draft's working folder, which the draft's lock also protects."""
    return Path(draft.name).with_suffix(".work")


def _discard(file: BinaryIO) -> None:
    with file:
        shutil.rmtree(_folder_of(file), ignore_errors=True)
        Path(file.name).unlink(missing_ok=True)


def _remove_useless(target: Path) -> None:
    """Remove the abandoned drafts beside `target`, except for checkpoints."""
    for file in _abandoned(target.parent):
        _, for_target, from_host, _ = Path(file.name).name.split("-", 3)
        # On shared storage, another machine's lock may not be visible from here.
        ours = for_target == _tag(target.name) or from_host == _tag(platform.node())
        with file, suppress(OSError):
            if ours and not is_checkpoint(file):
                _discard(file)


def _take_over_checkpoint(target: Path) -> BinaryIO | None:
    """Return a checkpoint left by an earlier build of `target`, and remove its other drafts."""
    taken = None
    for file in _abandoned(target.parent, _tag(target.name)):
        if not taken and is_checkpoint(file) and make_private(file.fileno()):
            taken = file
        else:
            with suppress(OSError):
                _discard(file)
    return taken


def _abandoned(folder: Path, tag: str = "*") -> Iterator[BinaryIO]:
    """Lock and yield each draft that no process holds, which a stopped build left behind."""
    for draft in folder.glob(f".mmmonkey-{tag}-*-*.tmp"):
        try:
            file = open(draft, "r+b", opener=open_draft)  # noqa: SIM115
        except OSError:
            continue
        if claim(file.fileno(), wait=False) and draft.exists():
            yield file
        else:
            file.close()
