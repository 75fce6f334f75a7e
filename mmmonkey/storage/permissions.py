"""Who may read a file that was made from others."""

import os
import secrets
import stat
from pathlib import Path
from typing import NamedTuple

from ..support.argument_checks import PathLike
from ..support.system.files import access_list

READ, ENTER = 4, 1  # permissions, of a file and of a folder

Files = dict[str, os.stat_result | None]  # by paths that have no links in them


class Access(NamedTuple):
    mode: int
    group: int


def status_of(path: PathLike, *, follow_symlinks: bool = True) -> os.stat_result | None:
    try:
        return os.stat(path, follow_symlinks=follow_symlinks)
    except OSError:
        return None


def access_for(target: Path, sources: Files) -> Access:
    """That of the file it replaces, or else of any new file, less whoever cannot read a source.

    The target's path has no links in it.
    """
    usual, inherits_list = _new_file(target.parent)
    status = target.stat() if target.exists() else usual
    holders = {Path(folder + os.sep) for folder in {file.rpartition(os.sep)[0] for file in sources}}
    # The folders around the target shut the same people out of it.
    folders = holders.union(*(holder.parents for holder in holders)) - set(target.parents)
    allowed = stat.S_IRWXU | stat.S_IRWXG | stat.S_IRWXO
    for file, own in sources.items():
        allowed &= _let_through(file, own, READ, status.st_gid)
    for folder in folders:
        allowed &= _let_through(folder, status_of(folder), ENTER, status.st_gid)
    if inherits_list and not allowed & stat.S_IRWXO:
        allowed = stat.S_IRWXU  # the group's bits would let in everyone on the list
    return Access(status.st_mode & allowed, status.st_gid)


def _new_file(folder: Path) -> tuple[os.stat_result, bool]:
    """What a file gets here, and whether that includes an access control list.

    Making one shows too that the folder can be written. The umask cannot be read without a change.
    """
    probe = folder / f".probe-{secrets.token_hex(8)}"
    probe.touch(exist_ok=False)
    try:
        return probe.stat(), bool(access_list(probe))
    finally:
        probe.unlink()


def _let_through(path: PathLike, status: os.stat_result | None, permission: int, group: int) -> int:
    """The bits that a file of `group` may have, if only those who pass here are to read it."""
    if status is None:  # gone since it was opened, so nobody knows
        return stat.S_IRWXU
    listed = access_list(path)
    members = status.st_mode >> 3 & permission and all(entry & permission for entry in listed)
    if members and status.st_mode & permission:
        return stat.S_IRWXU | stat.S_IRWXG | stat.S_IRWXO
    if members and status.st_gid == group:
        return stat.S_IRWXU | stat.S_IRWXG
    return stat.S_IRWXU
