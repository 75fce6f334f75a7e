"""The cores and the memory that this process may use, given the machine and any container."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """Return the number of cores that both the machine and any container allow."""
    if sys.platform == "linux":
        return min([len(os.sched_getaffinity(0)), *_container_cores(root)])
    return os.cpu_count() or 1


def available_memory(root: Path = Path("/")) -> int:
    """Return the free memory in bytes, within the limits of the machine and any container."""
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX, which starts with its size
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[2])
    machine = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    with suppress(KeyError):
        machine = _figures(root / "proc/meminfo")["MemAvailable:"] * 1024
    return min([machine, *_container_room(root)])


def data_limit() -> int | None:
    """Return the limit in bytes that `ulimit -d` sets, if any."""
    if sys.platform == "win32":
        return None
    import resource

    limit = resource.getrlimit(resource.RLIMIT_DATA)[0]
    return None if limit == resource.RLIM_INFINITY else limit


def _container_room(root: Path) -> Iterator[int]:
    """Yield the room under each cgroup limit. Shared memory counts as used; page cache does not."""
    for folder in _control_groups(root, "memory"):
        held = _figures(folder / "memory.stat")
        names = ("total_rss", "total_shmem") if "total_rss" in held else ("anon", "shmem")
        used = sum(held.get(name, 0) for name in names)
        for limit in "memory.max", "memory.high", "memory.limit_in_bytes":
            with suppress(ValueError):  # the file is missing, or says "max"
                yield max(int(_system_text(folder / limit)) - used, 0)


@cache  # every batch of queries calls this
def _container_cores(root: Path) -> list[int]:
    cores = []
    for folder in _control_groups(root, "cpu"):
        names = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
        with suppress(ValueError):  # the files are missing, or say "max"
            quota, period = map(int, " ".join(_system_text(folder / n) for n in names).split())
            if quota > 0:
                cores.append(ceil(quota / period))
    return cores


def _control_groups(root: Path, controller: str) -> Iterator[Path]:
    """Yield the folders of this process's cgroup and its ancestors, under cgroups v1 or v2."""
    for line in _system_text(root / "proc/self/cgroup").splitlines() or ["0::/"]:
        _, controllers, group = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            for level in Path(group), *Path(group).parents:
                yield root / "sys/fs/cgroup" / controllers / level.relative_to("/")


def _figures(path: Path) -> dict[str, int]:
    lines = map(str.split, _system_text(path).splitlines())
    return {name: int(value) for name, value, *_ in lines}


def _system_text(path: Path) -> str:
    """Return a file's text, or an empty string if it cannot be read, as in a sandbox."""
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
