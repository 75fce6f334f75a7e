"""Checksums of a mapped file's pages, and the record of which ones this process has verified."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

import numpy as np

from ._machine cimport load64


cdef extern from "paging.h" nogil:
    void read_soon(const void* start, size_t size)
    long disk_reads()


cdef enum:
    PAGE = 1 << PAGE_SHIFT
    HEADER = 64  # bytes of the file's header, which has a checksum of its own
    RUN_SHIFT = 13  # checksums are read ahead 64 KiB at a time, which costs about two pages' time
    LONGEST_REQUEST = 32  # pages; Linux truncates a longer read-ahead request
    PATIENCE = 4  # calls of `is_cold` without a disk read, after which it returns False


# State for the whole process. Threads race on it, which at worst adds or skips a few requests.
cdef bint has_new_pages = False
cdef long last_disk_reads = 0
cdef int cold_calls_left = 0


cdef inline uint64_t mixed(uint64_t state, uint64_t word) noexcept nogil:
    """Apply one round of Collet's XXH64. With either argument fixed, it is a bijection."""
    state += word * 0xC2B2AE3D27D4EB4FULL
    return (state << 31 | state >> 33) * 0x9E3779B185EBCA87ULL


cdef uint64_t sum_of(const PageTable* table, int64_t page) noexcept nogil:
    """Return a page's checksum. Every step is a bijection, so changing any one word changes it."""
    cdef const uint8_t* at = table.start + max(page << PAGE_SHIFT, <int64_t>HEADER)
    cdef const uint8_t* end = table.start + min((page + 1) << PAGE_SHIFT, table.size)
    cdef uint64_t a = table.seed, b = a, c = a, d = a
    while at < end:
        a, b = mixed(a, load64(at)), mixed(b, load64(at + 8))
        c, d = mixed(c, load64(at + 16)), mixed(d, load64(at + 24))
        at += 32
    return mixed(mixed(mixed(mixed(page, a), b), c), d)


cpdef int64_t page_count(int64_t size) noexcept nogil:
    return (size + PAGE - 1) >> PAGE_SHIFT


def sum_pages(const uint8_t[::1] data not None, uint64_t seed, int64_t first, int64_t stop):
    """Return the checksums of pages `first` to `stop`. The data's length is a multiple of 64."""
    cdef PageTable table = PageTable(&data[0], data.shape[0], NULL, seed, NULL, NULL, NULL)
    sums = np.empty(stop - first, np.uint64)
    cdef uint64_t[::1] cells = sums
    cdef int64_t page
    with nogil:
        for page in range(first, stop):
            cells[page - first] = sum_of(&table, page)
    return sums


cdef inline int64_t page_at(const PageTable* table, const void* address) noexcept nogil:
    return (<const uint8_t*>address - table.start) >> PAGE_SHIFT


cdef void request_sums(const PageTable* table, int64_t page) noexcept nogil:
    cdef int64_t pages = page_count(table.size), run = page >> RUN_SHIFT, first = run << RUN_SHIFT
    if table.sums and not table.states[pages + run]:
        table.states[pages + run] = ASKED
        read_soon(table.sums + first, 8 * min(pages - first, 1 << RUN_SHIFT))


cdef void request_page(const PageTable* table, const void* address) noexcept nogil:
    cdef int64_t page = page_at(table, address)
    table.states[page] = ASKED  # if another thread has just checked it, it is checked again
    read_soon(table.start + (page << PAGE_SHIFT), PAGE)
    request_sums(table, page)


cdef void request_pages(const PageTable* table, const void* first, const void* last) noexcept nogil:
    cdef int64_t page = page_at(table, first), stop = page_at(table, last) + 1, start
    while page < stop:
        start = page
        while page < min(stop, start + LONGEST_REQUEST) and table.states[page] == 0:
            table.states[page] = ASKED
            page += 1
        if page > start:
            read_soon(table.start + (start << PAGE_SHIFT), (page - start) << PAGE_SHIFT)
            request_sums(table, start)
        else:
            page += 1


cpdef bint is_cold() noexcept nogil:
    """Return whether new pages have recently come from disk. Only then is read-ahead useful."""
    global has_new_pages, last_disk_reads, cold_calls_left
    cdef long reads
    if has_new_pages:
        has_new_pages, reads = False, disk_reads()
        if reads != last_disk_reads:
            last_disk_reads, cold_calls_left = reads, PATIENCE + 1
    if cold_calls_left > 0:
        cold_calls_left -= 1
    return cold_calls_left > 0


cdef void check_pages(const PageTable* table, const void* first, const void* last) noexcept nogil:
    """Verify a range of pages. A damaged one stays unchecked, so that no thread can miss it."""
    global has_new_pages
    cdef int64_t page
    for page in range(page_at(table, first), page_at(table, last) + 1):
        if table.damage[0]:
            return
        if table.states[page] == CHECKED:
            continue
        has_new_pages = True
        request_sums(table, page)  # so that the disk reads the checksums and the page in parallel
        if table.sums and sum_of(table, page) != table.sums[page]:
            table.damage[0] = min((page + 1) << PAGE_SHIFT, table.size)
        else:
            table.states[page] = CHECKED


cdef int raise_damage(const PageTable* table) except -1 nogil:
    with gil:
        raise (<Pages>table.owner).error((table.damage[0] - 1) >> PAGE_SHIFT << PAGE_SHIFT)


@cython.final
cdef class Pages:
    """The verification state of the pages of `data`, which begins at the start of a mapping.

    Without `sums`, it only tracks which pages were read. `error` makes the exception for a damaged
    page's offset. `twin` belongs to another mapping of the file, and shares its state.
    """

    def __cinit__(
        self,
        const uint8_t[::1] data not None,
        const uint64_t[::1] sums,
        uint64_t seed,
        error,
        Pages twin=None,
    ):
        cdef int64_t pages = page_count(data.shape[0])
        if sums is not None and (sums.shape[0] != pages or data.shape[0] % HEADER):
            raise ValueError("they do not fit its pages")
        size = (pages + (pages >> RUN_SHIFT)) // 8 + 2
        cdef int64_t[::1] memory = np.zeros(size, np.int64) if twin is None else twin.memory
        self.data, self.sums, self.memory, self.error = data, sums, memory, error
        self.table = PageTable(
            &data[0], data.shape[0], NULL, seed, <uint8_t*>&memory[1], &memory[0], <void*>self
        )
        if sums is not None:
            self.table.sums = &sums[0]
        self.watch.table = &self.table
        self.watch.states = <size_t>self.table.states - (<size_t>&data[0] >> PAGE_SHIFT)

    @property
    def damaged(self):
        return self.table.damage[0] != 0

    def check_all(self):
        with nogil:
            check_pages(&self.table, self.table.start, self.table.start + self.table.size - 1)
            confirm(&self.watch)


@cython.final
cdef class Checked:
    """An array in a mapped file, which verifies the pages behind every item that it returns.

    A kernel reads the raw array, `unchecked`, and uses `pages` to verify what it reads.
    """

    def __cinit__(self, array not None, Pages pages=None):
        cdef const uint8_t[::1] data = array.view(np.uint8)
        self.unchecked, self.pages = array, pages
        self.start, self.size, self.width = &data[0], len(array), array.itemsize

    def __len__(self):
        return self.size

    @property
    def dtype(self):
        return self.unchecked.dtype

    def view(self, dtype):
        return Checked(self.unchecked.view(dtype), self.pages)

    def __getitem__(self, key):
        """Return the item at an index, or the items in a slice."""
        items = self.unchecked[key]
        if self.pages is not None:
            if isinstance(key, slice):
                if places := range(self.size)[key]:
                    first, last = places[0], places[len(places) - 1]
                    self.touch_items(min(first, last), max(first, last))
            else:
                self.touch_items(int(key) % self.size, int(key) % self.size)
            confirm(&self.pages.watch)
        return items

    def take(self, places):
        """Do a checked `numpy.take`, in the mode "clip"."""
        self._touch_each(places, 0)
        return self.unchecked.take(places, mode="clip")

    def searchsorted(self, values, side="left"):
        """Do a checked `numpy.searchsorted`.

        A result is right if the items on both sides of it are, so only those are verified.
        """
        places = self.unchecked.searchsorted(values, side)
        self._touch_each(places, 1)
        return places

    def ask_for(self, places):
        """Start reading the pages of some items from disk, without waiting for them."""
        cdef int64_t place
        for place in places if self.pages is not None and self.size else ():
            ask_for(&self.pages.watch, self.start + min(max(place, 0), self.size - 1) * self.width)

    def _touch_each(self, places, int64_t before):
        cdef const int64_t[::1] cells
        cdef Py_ssize_t i
        if self.pages is None or not self.size:
            return
        if isinstance(places, np.ndarray):
            cells = places.astype(np.int64, copy=False).ravel()
            for i in range(cells.shape[0]):
                self.touch_items(max(cells[i], before) - before, cells[i])
        else:
            self.touch_items(places - before, places)
        confirm(&self.pages.watch)

    cdef void touch_items(self, int64_t first, int64_t last) noexcept:
        first = min(max(first, 0), self.size - 1) * self.width
        last = min(max(last, 0), self.size - 1) * self.width
        touch_all(&self.pages.watch, self.start + first, self.start + last)
