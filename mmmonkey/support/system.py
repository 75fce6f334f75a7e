"""The calls that differ between operating systems."""

import ctypes
import mmap
import os
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path
from typing import BinaryIO
from weakref import WeakSet, finalize

WINDOWS = sys.platform == "win32"
READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)  # for `os.open`
ACCESS_LIST = "system.posix_acl_access"
STANDARD_INPUT_FILE = "/dev/stdin"

_owns_process = False


def usable_cores(root: Path = Path("/")) -> int:
    """The fewest that the machine and any container around us allow."""
    if sys.platform == "linux":
        return min([len(os.sched_getaffinity(0)), *_container_cores(root)])
    return os.cpu_count() or 1


def available_memory(root: Path = Path("/")) -> int:
    """The least that the machine and any container around us still allow."""
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX, which starts with its size
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[2])
    machine = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    with suppress(KeyError):
        machine = _figures(root / "proc/meminfo")["MemAvailable:"] * 1024
    return min([machine, *_container_room(root)])


def data_limit() -> int | None:
    """The limit that `ulimit -d` sets."""
    if sys.platform == "win32":
        return None
    import resource

    limit = resource.getrlimit(resource.RLIMIT_DATA)[0]
    return None if limit == resource.RLIM_INFINITY else limit


def _container_room(root: Path) -> Iterator[int]:
    """What is left under each limit above us. Cached files can make way, but not shared memory."""
    for folder in _control_groups(root, "memory"):
        held = _figures(folder / "memory.stat")
        names = ("total_rss", "total_shmem") if "total_rss" in held else ("anon", "shmem")
        used = sum(held.get(name, 0) for name in names)
        for limit in "memory.max", "memory.high", "memory.limit_in_bytes":
            with suppress(ValueError):  # not here, or "max"
                yield max(int(_system_text(folder / limit)) - used, 0)


@cache  # every batch of queries asks
def _container_cores(root: Path) -> list[int]:
    cores = []
    for folder in _control_groups(root, "cpu"):
        names = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
        with suppress(ValueError):  # not here, or "max"
            quota, period = map(int, " ".join(_system_text(folder / n) for n in names).split())
            if quota > 0:
                cores.append(ceil(quota / period))
    return cores


def _control_groups(root: Path, controller: str) -> Iterator[Path]:
    """The folders of our control group and of those above it, in version 1 or 2."""
    for line in _system_text(root / "proc/self/cgroup").splitlines() or ["0::/"]:
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            for level in Path(group), *Path(group).parents:
                yield root / "sys/fs/cgroup" / controllers / level.relative_to("/")


def _figures(path: Path) -> dict[str, int]:
    lines = map(str.split, _system_text(path).splitlines())
    return {name: int(value) for name, value, *_ in lines}


def _system_text(path: Path) -> str:
    """Empty if the file is not there, as in a sandbox."""
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""


def own_process() -> None:
    """For the command to say that no other program lives here, so builds may tune the allocator."""
    global _owns_process
    _owns_process = True


def end_with_parent() -> None:
    """Where the system can, it kills this process when the thread that started it ends."""
    if sys.platform == "linux":
        set_death_signal = 1
        _libc.prctl(set_death_signal, signal.SIGKILL)


def return_freed_memory(keep: int) -> None:
    """Now; and in our own process, from now on all but `keep` bytes."""
    if sys.platform == "linux" and hasattr(_libc, "malloc_trim"):
        if _owns_process:  # left alone, glibc keeps up to 64 MB a thread
            trim_threshold, mmap_threshold = -1, -3
            keep = min(keep, 64 << 20)
            _libc.mallopt(mmap_threshold, keep // 2)
            _libc.mallopt(trim_threshold, keep)
        _libc.malloc_trim(0)


def open_to_read(path: str, flags: int) -> int:
    """An opener that never waits, as it would for the writer of a named pipe."""
    if sys.platform == "win32":
        return _open_shared(path, flags)
    return os.open(path, flags | os.O_NONBLOCK)


def open_draft(path: str, flags: int) -> int:
    """An opener that follows no link, lest we write over its target, and makes private files."""
    if sys.platform == "win32":
        return _open_shared(path, flags)
    return os.open(path, flags | os.O_NOFOLLOW, 0o600)


if sys.platform == "win32":

    def _open_shared(path: str, flags: int) -> int:
        """So that the file can be renamed while it is open, as on other systems."""
        import msvcrt

        # Python's own wrapper is not Unicode in early releases of 3.11 and 3.12.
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


if sys.platform != "win32":
    _libc = ctypes.CDLL(None, use_errno=True)
    _EXTENT = ctypes.c_void_p, ctypes.c_size_t
    _libc.mmap.argtypes = *_EXTENT, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_int64
    _libc.mmap.restype = ctypes.c_ssize_t
    _libc.madvise.argtypes = *_EXTENT, ctypes.c_int
    _libc.munmap.argtypes = _EXTENT

    class _Mapping:
        """Unlike Python's mmap before 3.13, it keeps no descriptor, of which a process has few."""

        def __init__(self, descriptor: int, size: int) -> None:
            address = _libc.mmap(None, size, mmap.PROT_READ, mmap.MAP_SHARED, descriptor, 0)
            if address == -1:
                raise OSError(number := ctypes.get_errno(), os.strerror(number))
            self._extent = address, size
            self.__array_interface__ = {
                "version": 3,
                "typestr": "|u1",
                "shape": (size,),
                "data": (address, True),  # read-only
            }
            # Not at exit, when a kernel's thread may still be reading.
            finalize(self, _libc.munmap, *self._extent).atexit = False

        def advise(self, advice: int) -> None:
            _libc.madvise(*self._extent, advice)

    _mappings: WeakSet[_Mapping] = WeakSet()


def map_file(descriptor: int, *, random: bool) -> memoryview:
    """Map a whole file for reading, for as long as any view lasts. `random` stops read-ahead."""
    import numpy as np  # not sooner: the command sets NumPy up before it loads

    if not (size := os.fstat(descriptor).st_size):
        return memoryview(b"")
    if sys.platform == "win32":
        return memoryview(mmap.mmap(descriptor, size, access=mmap.ACCESS_READ))
    _mappings.add(mapping := _Mapping(descriptor, size))
    if random:
        mapping.advise(mmap.MADV_RANDOM)
    return np.asarray(mapping).data


def release_mapped_pages() -> None:
    """Stop counting cached files as this process's memory. They stay cached, and mapped."""
    if sys.platform != "win32":
        with suppress(RuntimeError):  # another thread mapped a file meanwhile
            for mapping in list(_mappings):
                mapping.advise(mmap.MADV_DONTNEED)


def access_list(path: str | os.PathLike[str]) -> list[int]:
    """The permissions, from 0 to 7, in each entry of a file's access control list, if any."""
    try:
        if sys.platform == "linux" and ACCESS_LIST in os.listxattr(path):
            entries = os.getxattr(path, ACCESS_LIST)[4:]
            return [permissions for _, permissions, _ in struct.iter_unpack("<HHI", entries)]
    except OSError:
        pass
    return []


def make_private(descriptor: int) -> bool:
    """False if the file is someone else's, who could go on reading it."""
    if sys.platform == "win32":
        return True
    status = os.fstat(descriptor)
    if status.st_uid != os.geteuid():
        return False
    set_access(descriptor, 0o600, status.st_gid)
    return True


def set_access(descriptor: int, mode: int, group: int) -> None:
    """Open a private file up. If the system refuses, it stays private."""
    if sys.platform != "win32":
        with suppress(OSError):
            if os.fstat(descriptor).st_gid != group:
                os.fchown(descriptor, -1, group)
            os.fchmod(descriptor, mode)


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
