"""Replacing a file all at once, or not at all."""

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
    """`replacing`, for a file of sections."""
    with replacing(target, kind, sources) as file:
        yield SectionWriter(file)


@contextmanager
def replacing(target: Path, kind: FileKind, sources: Iterable[PathLike]) -> Iterator[BinaryIO]:
    """If the guard allows it, gives a private draft, which becomes `target` if the block ends well.

    An OSError in the block is a failure to write, unless it comes through `as_input`.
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
                refuse_other_kind(target, kind)  # one may have come meanwhile
                os.replace(file.name, real)
            finally:
                _discard(file)
    except _InputFailed as carrier:
        [failure] = carrier.args
        context = failure.__context__
        try:
            raise failure
        finally:
            failure.__context__ = context  # and not its carrier
    sync_folder(real.parent)


@contextmanager
def checkpointing(target: Path, identity: bytes, *, lasting: bool) -> Iterator[Checkpoint]:
    """A `lasting` checkpoint outlives Ctrl-C, and the next build to `target` takes it over."""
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
    """A private one, beside a file or in a folder. If we are killed, a later run removes it."""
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
    """A `working_folder` among the system's temporary files."""
    with ExitStack() as stack:
        with file_errors("write in", tempfile.gettempdir()):
            folder = stack.enter_context(working_folder(Path(tempfile.gettempdir())))
        yield folder


def as_input(items: Iterable[Item]) -> Iterator[Item]:
    """For what is read while a draft is written, so that its failures stay its own."""
    try:
        yield from items
    except OSError as error:
        raise _InputFailed(error) from None


class _InputFailed(Exception):
    """Carries an OSError past the code that would take it for one of ours."""


def remove_drafts(folder: Path) -> None:
    """Remove all abandoned drafts, checkpoints too."""
    for file in _abandoned(folder):
        _discard(file)


def _tag(name: str) -> str:
    # A target's own name may be as long as a name can be.
    return sha256(os.fsencode(name)).hexdigest()[:10]


def _new_draft(target: Path) -> BinaryIO:
    while True:
        name = f".mmmonkey-{_tag(target.name)}-{_tag(platform.node())}-{secrets.token_hex(6)}.tmp"
        file = open(target.with_name(name), "x+b", opener=open_draft)  # noqa: SIM115
        claim(file.fileno(), wait=True)
        if os.path.exists(file.name):  # unless it was taken for abandoned just before the claim
            return file
        file.close()


def _folder_of(draft: BinaryIO) -> Path:
    """The claim on a draft covers this too."""
    return Path(draft.name).with_suffix(".work")


def _discard(file: BinaryIO) -> None:
    with file:
        shutil.rmtree(_folder_of(file), ignore_errors=True)
        Path(file.name).unlink(missing_ok=True)


def _remove_useless(target: Path) -> None:
    """The abandoned drafts that hold no checkpoint."""
    for file in _abandoned(target.parent):
        _, for_target, from_host, _ = Path(file.name).name.split("-", 3)
        # On shared storage, another machine's lock may not be seen from here.
        ours = for_target == _tag(target.name) or from_host == _tag(platform.node())
        with file, suppress(OSError):
            if ours and not is_checkpoint(file):
                _discard(file)


def _take_over_checkpoint(target: Path) -> BinaryIO | None:
    """One that a build of this target left. Any others are removed."""
    taken = None
    for file in _abandoned(target.parent, _tag(target.name)):
        if not taken and is_checkpoint(file) and make_private(file.fileno()):
            taken = file
        else:
            with suppress(OSError):
                _discard(file)
    return taken


def _abandoned(folder: Path, tag: str = "*") -> Iterator[BinaryIO]:
    """The drafts that nobody holds, which builds left when they were stopped; each now claimed."""
    for draft in folder.glob(f".mmmonkey-{tag}-*-*.tmp"):
        try:
            file = open(draft, "r+b", opener=open_draft)  # noqa: SIM115
        except OSError:
            continue
        if claim(file.fileno(), wait=False) and draft.exists():
            yield file
        else:
            file.close()
