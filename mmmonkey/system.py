"""The calls that differ between operating systems."""

import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from weakref import WeakSet

_mappings: WeakSet[mmap.mmap] = WeakSet()


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def available_memory(root: Path = Path("/")) -> int:
    """The least that the machine and any container around us still allow."""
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
    return status.st_size if sys.platform == "win32" else status.st_blocks * 512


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
