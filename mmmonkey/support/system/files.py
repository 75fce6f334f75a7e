"""Opening, locking and syncing files, and setting who may read them."""

import ctypes
import os
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)  # for `os.open`
ACCESS_LIST = "system.posix_acl_access"
STANDARD_INPUT_FILE = "/dev/stdin"


def open_to_read(path: str, flags: int) -> int:
    """Open a file without blocking, even if it is a named pipe. This is an opener for `open`."""
    if sys.platform == "win32":
        return _open_shared(path, flags)
    return os.open(path, flags | os.O_NONBLOCK)


def open_draft(path: str, flags: int) -> int:
    """Open or create a private file. Refuse a symlink, whose target would be overwritten."""
    if sys.platform == "win32":
        return _open_shared(path, flags)
    return os.open(path, flags | os.O_NOFOLLOW, 0o600)


if sys.platform == "win32":

    def _open_shared(path: str, flags: int) -> int:
        """Open a file so that it can be renamed while it is open, as on other systems."""
        import msvcrt

        # Python's own wrapper does not take Unicode paths in early releases of 3.11 and 3.12.
        create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
        word, pointer = ctypes.c_uint32, ctypes.c_void_p
        create_file.argtypes = ctypes.c_wchar_p, word, word, pointer, word, word, pointer
        create_file.restype = ctypes.c_ssize_t
        read, write, share_all, create_new, open_existing = 1 << 31, 1 << 30, 7, 1, 3
        access = read | (write if flags & os.O_RDWR else 0)
        how = create_new if flags & os.O_EXCL else open_existing
        if (handle := create_file(os.fsdecode(path), access, share_all, None, how, 0, None)) == -1:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, flags & os.O_RDWR | os.O_NOINHERIT)


def access_list(path: str | os.PathLike[str]) -> list[int]:
    """Return the permission bits, from 0 to 7, of each entry in a file's access control list."""
    try:
        if sys.platform == "linux" and ACCESS_LIST in os.listxattr(path):
            entries = os.getxattr(path, ACCESS_LIST)[4:]
            return [permissions for _, permissions, _ in struct.iter_unpack("<HHI", entries)]
    except OSError:
        pass
    return []


def make_private(descriptor: int) -> bool:
    """Restrict a file to its owner. Return False if that is another user, who could still read."""
    if sys.platform == "win32":
        return True
    status = os.fstat(descriptor)
    if status.st_uid != os.geteuid():
        return False
    set_access(descriptor, 0o600, status.st_gid)
    return True


def set_access(descriptor: int, mode: int, group: int) -> None:
    """Set a private file's mode and group. If the system refuses, the file stays private."""
    if sys.platform != "win32":
        with suppress(OSError):
            if os.fstat(descriptor).st_gid != group:
                os.fchown(descriptor, -1, group)
            os.fchmod(descriptor, mode)


def disk_taken(descriptor: int) -> int:
    """Return the bytes that a file occupies on disk, which excludes a sparse file's holes."""
    status = os.fstat(descriptor)
    if sys.platform == "win32":
        return status.st_size
    return status.st_blocks * 512


def claim(descriptor: int, *, wait: bool) -> bool:
    """Lock a file until it is closed. Return False if it is already locked, or locks fail."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # On Windows a lock blocks reading, so lock a byte beyond the end of any real file.
            os.lseek(descriptor, 1 << 42, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
            os.lseek(descriptor, 0, os.SEEK_SET)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except OSError:
        return False
    return True


def give_up_claim(file: BinaryIO) -> None:
    """Unlock and close a file. Closing alone would leave it locked while it is still mapped."""
    spare = os.dup(file.fileno())
    try:
        file.close()
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                fcntl.flock(spare, fcntl.LOCK_UN)
    finally:
        os.close(spare)


def sync_folder(folder: Path) -> None:
    """Make a rename durable, where the file system lets a folder be synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
