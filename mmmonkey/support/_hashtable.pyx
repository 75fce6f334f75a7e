"""A hash table of counts."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

import numpy as np

CELL = np.dtype([("key", np.uint64), ("count", np.float64)])


@cython.final
cdef class CountTable:
    def __cinit__(self):
        self.cells = np.zeros(1024, CELL)

    cdef double add(self, uint64_t key, double amount) except? -1 nogil:
        """Add `amount` to a key's count, and return the new count."""
        if 2 * self.used >= self.cells.shape[0]:
            with gil:
                self.rebuild()
        cdef Cell* cell = self.cell_for(key)
        self.used += 1 if cell.key == 0 else 0
        cell.key = key
        cell.count += amount
        return cell.count

    cdef int rebuild(self) except -1:
        """Rehash into a table with room to grow, dropping the counts that are back at 0."""
        cells = np.asarray(self.cells)
        cdef Cell[::1] kept = cells[cells["count"] != 0]
        cdef int64_t i
        self.cells = np.zeros(1 << (3 * len(kept) + 1023).bit_length(), CELL)
        self.used = len(kept)
        for i in range(self.used):
            self.cell_for(kept[i].key)[0] = kept[i]
        return 0
