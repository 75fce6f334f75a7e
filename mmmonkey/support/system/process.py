"""Settings of the whole process: its allocator, and its tie to its parent."""

import ctypes
import signal
import sys

WINDOWS = sys.platform == "win32"

_owns_process = False
if sys.platform == "linux":
    _libc = ctypes.CDLL(None)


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
