"""Replacing an index all at once, or not at all."""

import os
import platform
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from ..errors import ForeignFileError, file_errors
from ..system import claim, give_up_claim, open_draft, sync_folder
from .reading import is_index
from .writing import Writer, read_checkpoint


@contextmanager
def publishing(target: Path) -> Iterator[Writer]:
    """Writes a draft beside `target`, which takes its place if the block ends well.

    A draft with a checkpoint outlives Ctrl-C, and the next build to `target` takes it over.
    """
    _refuse_to_overwrite(target)
    target = Path(os.path.realpath(target))
    file = _take_over_abandoned(target) or _new_draft(target)
    keep = False
    with file:
        try:
            writer = Writer(file)
            if target.exists():
                shutil.copymode(target, file.name)
            try:
                yield writer
            except BaseException as error:
                harmless = isinstance(error, KeyboardInterrupt) or not writer.sections
                keep = harmless and writer.checkpoint is not None
                raise
            os.fsync(file.fileno())
            _refuse_to_overwrite(target)
            os.replace(file.name, target)
        finally:
            if keep:
                give_up_claim(file)
            else:
                Path(file.name).unlink(missing_ok=True)
    sync_folder(target.parent)


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """The same for a file of another kind."""
    target = Path(os.path.realpath(target))
    with _take_over_abandoned(target) or _new_draft(target) as file:
        try:
            if target.exists():
                shutil.copymode(target, file.name)
            file.truncate(0)
            yield file
            file.flush()
            os.fsync(file.fileno())
            os.replace(file.name, target)
        finally:
            Path(file.name).unlink(missing_ok=True)
    sync_folder(target.parent)


def refuse_other_kind(target: Path, kind: str, *, opening: bytes, named: bool = False) -> None:
    """Before any work is done: a file may be replaced if it opens as ours do, or is `named` so."""
    with file_errors("write", target):
        target.parent.stat()
        if target.is_file() and not named:
            with target.open("rb") as file:
                named = file.read(len(opening)) in (opening, b"")
        if target.exists() and not (named and target.is_file()):
            raise ForeignFileError(f"{target} exists and is not {kind}, so it is left alone.")


def remove_drafts(folder: Path) -> None:
    """Remove all abandoned drafts, checkpoints too."""
    for file in _abandoned(folder):
        with file:
            Path(file.name).unlink(missing_ok=True)


def _refuse_to_overwrite(target: Path) -> None:
    if target.exists() and not is_index(target):
        raise ForeignFileError(
            f"{target} exists and is not an index, so it is left alone;"
            " the last argument names the index to write."
        )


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


def _take_over_abandoned(target: Path) -> BinaryIO | None:
    """Take a draft of this target that has a checkpoint, and remove what can be of no more use."""
    taken = None
    for file in _abandoned(target.parent):
        _, for_target, from_host, _ = Path(file.name).name.split("-", 3)
        ours, resumable = for_target == _tag(target.name), read_checkpoint(file)
        if ours and resumable and not taken:
            taken = file
            continue
        with file, suppress(OSError):
            # On shared storage, another machine's lock may not be seen from here.
            if ours or (from_host == _tag(platform.node()) and not resumable):
                os.unlink(file.name)
    return taken


def _abandoned(folder: Path) -> Iterator[BinaryIO]:
    """The drafts that nobody holds, which builds left when they were stopped; each now claimed."""
    for draft in folder.glob(".mmmonkey-*-*-*.tmp"):
        try:
            file = open(draft, "r+b", opener=open_draft)  # noqa: SIM115
        except OSError:
            continue
        if claim(file.fileno(), wait=False) and draft.exists():
            yield file
        else:
            file.close()
