# Growable arrays, for loops that do not hold the GIL.

from libc.stdint cimport int64_t
from libc.stdlib cimport realloc


cdef inline void* resized(void* items, size_t size) except NULL nogil:
    """Reallocate an array, which may be NULL. On a MemoryError the old array stays valid."""
    items = realloc(items, size or 1)
    if not items:
        with gil:
            raise MemoryError
    return items


cdef inline void* grown(void* items, int64_t* capacity, size_t item_size) except NULL nogil:
    """Reallocate the array at about twice its size, and update `capacity`."""
    return with_room(items, capacity, capacity[0] + 1, item_size)


cdef inline void* with_room(
    void* items, int64_t* capacity, int64_t wanted, size_t item_size
) except NULL nogil:
    cdef int64_t larger = max(2 * capacity[0] + 64, wanted)
    if items and wanted <= capacity[0]:
        return items
    items = resized(items, larger * item_size)
    capacity[0] = larger
    return items
