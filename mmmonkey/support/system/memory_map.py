"""Mapping files into memory."""

import ctypes
import mmap
import os
import sys
from contextlib import suppress
from weakref import WeakSet, finalize

if sys.platform != "win32":
    _libc = ctypes.CDLL(None, use_errno=True)
    _EXTENT = ctypes.c_void_p, ctypes.c_size_t
    _libc.mmap.argtypes = *_EXTENT, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_int64
    _libc.mmap.restype = ctypes.c_ssize_t
    _libc.madvise.argtypes = *_EXTENT, ctypes.c_int
    _libc.munmap.argtypes = _EXTENT

    class _Mapping:
        """A read-only mapping of a file.

        Unlike Python's `mmap` before 3.13, it keeps no file descriptor open, since those are
        scarce.
        """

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
            # Do not unmap at exit, when a kernel's thread may still be reading.
            finalize(self, _libc.munmap, *self._extent).atexit = False

        def advise(self, advice: int) -> None:
            _libc.madvise(*self._extent, advice)

    _mappings: WeakSet[_Mapping] = WeakSet()


def map_file(descriptor: int, *, random: bool) -> memoryview:
    """Map a whole file read-only, for as long as any view lives. `random` disables read-ahead."""
    import numpy as np  # imported late: the command configures NumPy before it is loaded

    if not (size := os.fstat(descriptor).st_size):
        return memoryview(b"")
    if sys.platform == "win32":
        return memoryview(mmap.mmap(descriptor, size, access=mmap.ACCESS_READ))
    _mappings.add(mapping := _Mapping(descriptor, size))
    if random:
        mapping.advise(mmap.MADV_RANDOM)
    return np.asarray(mapping).data


def release_mapped_pages() -> None:
    """Drop mapped pages from this process's resident set. They stay cached, and mapped."""
    if sys.platform != "win32":
        with suppress(RuntimeError):  # another thread mapped a file meanwhile
            for mapping in list(_mappings):
                mapping.advise(mmap.MADV_DONTNEED)
