"""Replacing an index all at once, or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from ..errors import ForeignFileError
from ..system import claim, sync_folder
from .reading import is_index
from .writing import Writer, read_checkpoint

DRAFTS = ".mmmonkey-*.tmp"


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
            if not keep:
                Path(file.name).unlink(missing_ok=True)
    sync_folder(target.parent)


def replace_text(target: Path, text: str) -> None:
    with _take_over_abandoned(target) or _new_draft(target) as file:
        try:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
            os.replace(file.name, target)
        finally:
            Path(file.name).unlink(missing_ok=True)
    sync_folder(target.parent)


def remove_drafts(folder: Path, targets: Iterable[Path]) -> None:
    """Remove the drafts of files that will not be built again, checkpoints and all."""
    prefixes = tuple(map(_draft_prefix, targets))
    for draft in folder.glob(DRAFTS):
        if draft.name.startswith(prefixes):
            draft.unlink(missing_ok=True)


def _refuse_to_overwrite(target: Path) -> None:
    if target.exists() and not is_index(target):
        raise ForeignFileError(
            f"{target} exists and is not an index, so it is left alone;"
            " the last argument names the index to write."
        )


def _draft_prefix(target: Path) -> str:
    # Not the target's own name, which may be as long as a name can be.
    return f".mmmonkey-{sha256(os.fsencode(target.name)).hexdigest()[:12]}-"


def _new_draft(target: Path) -> BinaryIO:
    while True:
        draft = target.with_name(f"{_draft_prefix(target)}{secrets.token_hex(8)}.tmp")
        file = draft.open("x+b")
        claim(file.fileno(), wait=True)
        if draft.exists():  # unless another build took it for abandoned just before the claim
            return file
        file.close()


def _take_over_abandoned(target: Path) -> BinaryIO | None:
    """A draft that nobody holds was left by a build that was stopped.

    Take one of this target's that has a checkpoint. Remove the rest, but for others' checkpoints.
    """
    taken = None
    for draft in target.parent.glob(DRAFTS):
        with suppress(OSError), ExitStack() as stack:
            file = stack.enter_context(open(draft, "r+b", opener=_without_following))
            if not claim(file.fileno(), wait=False) or not draft.exists():
                continue
            ours, resumable = draft.name.startswith(_draft_prefix(target)), read_checkpoint(file)
            if resumable and ours and not taken:
                taken = file
                stack.pop_all()
            elif ours or not resumable:
                draft.unlink()
    return taken


def _without_following(path: str, flags: int) -> int:
    """A link that is named like a draft must not lead us to write over what it points to."""
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0))
