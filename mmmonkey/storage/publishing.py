"""Replacing an index all at once, or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from ..errors import ForeignFileError
from ..system import claim, sync_folder
from .reading import is_index


@contextmanager
def publishing(target: Path) -> Iterator[BinaryIO]:
    """A draft beside `target`, which takes its place if the block ends well."""
    _refuse_to_overwrite(target)
    target = Path(os.path.realpath(target))
    # Not the target's own name, which may be as long as a name can be.
    prefix = f".mmmonkey-{sha256(os.fsencode(target.name)).hexdigest()[:12]}-"
    _remove_abandoned(target.parent.glob(f"{prefix}*.tmp"))
    draft = target.with_name(f"{prefix}{secrets.token_hex(8)}.tmp")
    try:
        with _claimed(draft) as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
            _refuse_to_overwrite(target)
            os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(target.parent)


def _claimed(draft: Path) -> BinaryIO:
    while True:
        file = draft.open("x+b")
        claim(file.fileno(), wait=True)
        if draft.exists():  # unless another build took it for abandoned just before the claim
            return file
        file.close()


def _refuse_to_overwrite(target: Path) -> None:
    if target.exists() and not (target.is_file() and is_index(str(target))):
        raise ForeignFileError(
            f"{target} exists and is not an index, so it is left alone;"
            " the last argument names the index to write."
        )


def _remove_abandoned(drafts: Iterator[Path]) -> None:
    """A draft that nobody holds was left by a build that was killed."""
    for draft in drafts:
        with suppress(OSError), open(draft, "rb") as file:
            if claim(file.fileno(), wait=False):
                draft.unlink()
