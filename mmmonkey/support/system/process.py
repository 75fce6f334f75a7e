"""Process-wide settings: tuning the allocator, and exiting with the parent process."""

import ctypes
import signal
import sys

WINDOWS = sys.platform == "win32"

_owns_process = False
if sys.platform == "linux":
    _libc = ctypes.CDLL(None)


def own_process() -> None:
    """Declare that the command has this process to itself, so builds may tune the allocator."""
    global _owns_process
    _owns_process = True


def end_with_parent() -> None:
    """On Linux, have this process killed when the thread that started it ends."""
    if sys.platform == "linux":
        set_death_signal = 1
        _libc.prctl(set_death_signal, signal.SIGKILL)


def return_freed_memory(keep: int) -> None:
    """Return freed heap memory to the operating system now.

    After `own_process`, also tell the allocator to retain at most `keep` free bytes from now on.
    """
    if sys.platform == "linux" and hasattr(_libc, "malloc_trim"):
        if _owns_process:  # by default, glibc keeps up to 64 MB for each thread
            trim_threshold, mmap_threshold = -1, -3
            keep = min(keep, 64 << 20)
            _libc.mallopt(mmap_threshold, keep // 2)
            _libc.mallopt(trim_threshold, keep)
        _libc.malloc_trim(0)
