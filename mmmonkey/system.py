"""The calls that differ between operating systems."""

import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from weakref import WeakSet

_mappings: WeakSet[mmap.mmap] = WeakSet()


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def available_memory(root: Path = Path("/")) -> int:
    """The least that the machine and any container around us still allow."""
    if sys.platform == "win32":
        import ctypes

        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX, which starts with its size
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[2])
    if sys.platform != "linux":
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    return min([_figures(root / "proc/meminfo")["MemAvailable:"] * 1024, *_container_room(root)])


def data_limit() -> int | None:
    """The limit that `ulimit -d` sets."""
    if sys.platform == "win32":
        return None
    import resource

    limit = resource.getrlimit(resource.RLIMIT_DATA)[0]
    return None if limit == resource.RLIM_INFINITY else limit


def _container_room(root: Path) -> Iterator[int]:
    """What is left under the limit of each control group above us. Cached files can make way."""
    for line in (root / "proc/self/cgroup").read_text().splitlines():
        _, controller, group = line.split(":", 2)
        if controller not in ("", "memory"):
            continue
        limit, used = (
            ("memory.limit_in_bytes", "total_rss") if controller else ("memory.max", "anon")
        )
        for level in Path(group), *Path(group).parents:
            folder = root / "sys/fs/cgroup" / controller / level.relative_to("/")
            with suppress(OSError, ValueError, KeyError):  # not mounted here, or "max"
                yield int((folder / limit).read_text()) - _figures(folder / "memory.stat")[used]


def _figures(path: Path) -> dict[str, int]:
    return {name: int(value) for name, value, *_ in map(str.split, path.read_text().splitlines())}


def return_freed_memory(keep: int) -> None:
    """Now, and from now on all but `keep` bytes. Left alone, glibc keeps up to 64 MB a thread."""
    if sys.platform == "linux":
        import ctypes

        libc = ctypes.CDLL(None)
        if hasattr(libc, "malloc_trim"):
            trim_threshold, mmap_threshold = -1, -3
            libc.mallopt(mmap_threshold, min(keep, 64 << 20) // 2)
            libc.mallopt(trim_threshold, min(keep, 64 << 20))
            libc.malloc_trim(0)


def open_to_read(path: str, flags: int) -> int:
    """An opener that never waits, as it would for the writer of a named pipe."""
    if sys.platform == "win32":
        return _open_shared(path, flags)
    return os.open(path, flags | os.O_NONBLOCK)


def open_draft(path: str, flags: int) -> int:
    """An opener that follows no link, lest we write over what that points to."""
    if sys.platform == "win32":
        return _open_shared(path, flags)
    return os.open(path, flags | os.O_NOFOLLOW, 0o666)


if sys.platform == "win32":

    def _open_shared(path: str, flags: int) -> int:
        """So that the file can be renamed while it is open, as on other systems."""
        import _winapi
        import msvcrt

        access = _winapi.GENERIC_READ | (_winapi.GENERIC_WRITE if flags & os.O_RDWR else 0)
        share_all, create_new = 7, 1
        how = create_new if flags & os.O_EXCL else _winapi.OPEN_EXISTING
        handle = _winapi.CreateFile(os.fspath(path), access, share_all, 0, how, 0, 0)
        return msvcrt.open_osfhandle(handle, flags & os.O_RDWR | os.O_NOINHERIT)


def map_file(descriptor: int, *, random: bool) -> mmap.mmap:
    """Map a whole file for reading. `random` turns read-ahead off."""
    mapping = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
    if random and sys.platform != "win32":
        mapping.madvise(mmap.MADV_RANDOM)
    _mappings.add(mapping)
    return mapping


def release_mapped_pages() -> None:
    """Stop counting cached files as this process's memory. They stay cached, and mapped."""
    if sys.platform != "win32":
        with suppress(RuntimeError):  # another thread mapped a file meanwhile
            for mapping in list(_mappings):
                mapping.madvise(mmap.MADV_DONTNEED)


def allow_open_files(count: int) -> None:
    """Make room for this many more: each mapping holds a descriptor."""
    if sys.platform != "win32" and count > 64:
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = soft + count if hard == resource.RLIM_INFINITY else min(soft + count, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def disk_taken(descriptor: int) -> int:
    """The bytes that a file holds on to, which its holes do not."""
    status = os.fstat(descriptor)
    if sys.platform == "win32":
        return status.st_size
    return status.st_blocks * 512


def claim(descriptor: int, *, wait: bool) -> bool:
    """Lock a file until it is closed. False if someone else holds it, or locks do not work."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # There, a lock bars reading, so it is put on a byte that no file reaches.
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
    """Close a claimed file. Closing alone leaves it locked while any mapping of it lives."""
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
