"""Choosing an output file's permissions, so that it is no more readable than its sources."""

import os
import secrets
import stat
from pathlib import Path
from typing import NamedTuple

from ..support.argument_checks import PathLike
from ..support.system.files import access_list

READ, ENTER = 4, 1  # permission bits: to read a file, and to enter a folder

Files = dict[str, os.stat_result | None]  # keyed by path, with symlinks resolved


class Access(NamedTuple):
    mode: int
    group: int


def status_of(path: PathLike, *, follow_symlinks: bool = True) -> os.stat_result | None:
    try:
        return os.stat(path, follow_symlinks=follow_symlinks)
    except OSError:
        return None


def access_for(target: Path, sources: Files) -> Access:
    """Return the target's permissions, or a new file's, less anyone who cannot read a source.

    The target's path must have its symlinks resolved.
    """
    usual, inherits_list = _new_file(target.parent)
    status = target.stat() if target.exists() else usual
    holders = {Path(folder + os.sep) for folder in {file.rpartition(os.sep)[0] for file in sources}}
    # Folders that also contain the target already restrict it in the same way.
    folders = holders.union(*(holder.parents for holder in holders)) - set(target.parents)
    allowed = stat.S_IRWXU | stat.S_IRWXG | stat.S_IRWXO
    for file, own in sources.items():
        allowed &= _let_through(file, own, READ, status.st_gid)
    for folder in folders:
        allowed &= _let_through(folder, status_of(folder), ENTER, status.st_gid)
    if inherits_list and not allowed & stat.S_IRWXO:
        allowed = stat.S_IRWXU  # the group bits would admit everyone on the access control list
    return Access(status.st_mode & allowed, status.st_gid)


def _new_file(folder: Path) -> tuple[os.stat_result, bool]:
    """Return the status of a new file in this folder, and whether it inherits an ACL.

    It creates one, since the umask cannot be read without changing it. That also shows that the
    folder is writable.
    """
    probe = folder / f".probe-{secrets.token_hex(8)}"
    probe.touch(exist_ok=False)
    try:
        return probe.stat(), bool(access_list(probe))
    finally:
        probe.unlink()


def _let_through(path: PathLike, status: os.stat_result | None, permission: int, group: int) -> int:
    """Return the mode bits, for a file of `group`, that admit only users who can access `path`."""
    if status is None:  # it was removed after it was opened, so assume that it was private
        return stat.S_IRWXU
    listed = access_list(path)
    members = status.st_mode >> 3 & permission and all(entry & permission for entry in listed)
    if members and status.st_mode & permission:
        return stat.S_IRWXU | stat.S_IRWXG | stat.S_IRWXO
    if members and status.st_gid == group:
        return stat.S_IRWXU | stat.S_IRWXG
    return stat.S_IRWXU
