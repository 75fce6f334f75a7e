"""The calls that differ between operating systems."""

import mmap
import os
import sys
from contextlib import suppress
from pathlib import Path


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_file(descriptor: int, *, random: bool) -> mmap.mmap:
    """Map a whole file for reading. `random` turns read-ahead off."""
    mapping = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
    if random and sys.platform != "win32":
        mapping.madvise(mmap.MADV_RANDOM)
    return mapping


def claim(descriptor: int, *, wait: bool) -> bool:
    """Lock a file until it is closed. False if someone else holds it, or locks do not work."""
    if sys.platform == "win32":
        return True  # there, an open file cannot be removed
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except OSError:
        return False
    return True


def sync_folder(folder: Path) -> None:
    """Make a rename durable, where the file system lets a folder be synced."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
