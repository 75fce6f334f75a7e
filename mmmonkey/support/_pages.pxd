# Lazy verification of a mapped file's pages. A kernel calls `touch` for each address that it reads,
# before or after reading it. A bad checksum only sets a flag and the kernel goes on, so it must
# call `confirm` before it returns an answer. The flag is never cleared, since state that a kernel
# keeps may have come from the damaged page.

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t


cdef extern from * nogil:
    bint unlikely(bint condition)


cdef enum:
    PAGE_SHIFT = 12
    CHECKED = 1  # a page's state, which starts at 0
    ASKED = 2


cdef struct PageTable:  # describes one mapping of a file
    const uint8_t* start
    int64_t size  # the number of bytes that the checksums cover
    const uint64_t* sums  # a checksum for each page; NULL if the file has none
    uint64_t seed
    uint8_t* states  # a byte for each page, and then one for each run of checksums
    int64_t* damage  # the end offset of a damaged page; 0 if none; -1 if the page is unknown
    void* owner  # the `Pages` object that holds this table


cdef struct Watch:  # a kernel's handle on a PageTable; all zeros for arrays not in a file
    size_t states  # biased, so that adding `address >> PAGE_SHIFT` locates that page's state
    const PageTable* table


@cython.final
cdef class Pages:
    cdef Watch watch
    cdef PageTable table
    cdef object data, sums, memory, error


@cython.final
cdef class Checked:
    cdef readonly object unchecked
    cdef readonly Pages pages
    cdef const uint8_t* start
    cdef int64_t size, width

    cdef void touch_items(self, int64_t first, int64_t last) noexcept


cdef void check_pages(const PageTable* table, const void* first, const void* last) noexcept nogil
cdef void request_page(const PageTable* table, const void* address) noexcept nogil
cdef void request_pages(const PageTable* table, const void* first, const void* last) noexcept nogil
cpdef bint is_cold() noexcept nogil
cdef int raise_damage(const PageTable* table) except -1 nogil


cdef inline Watch watch_of(Pages pages) noexcept:
    """Return the `Watch` for `pages`, which the caller must keep alive."""
    return Watch(0, NULL) if pages is None else pages.watch


cdef inline uint8_t state_of(const Watch* watch, const void* address) noexcept nogil:
    return (<const uint8_t*>(watch.states + (<size_t>address >> PAGE_SHIFT)))[0]


cdef inline bint is_unchecked(const Watch* watch, const void* address) noexcept nogil:
    """Return whether this process has yet to verify a page, which may then still be on disk."""
    return watch.states != 0 and state_of(watch, address) != CHECKED


cdef inline void ask_for(const Watch* watch, const void* address) noexcept nogil:
    """Start reading a page and its checksum from disk, unless that was done before."""
    if watch.states and unlikely(state_of(watch, address) == 0):
        request_page(watch.table, address)


cdef inline void ask_for_all(
    const Watch* watch, const void* first, const void* last
) noexcept nogil:
    """Start reading all the pages from `first` to `last`, in a few large requests."""
    if watch.states:
        request_pages(watch.table, first, last)


cdef inline void touch(const Watch* watch, const void* address) noexcept nogil:
    if unlikely(is_unchecked(watch, address)):
        check_pages(watch.table, address, address)


cdef inline void touch_all(const Watch* watch, const void* first, const void* last) noexcept nogil:
    """Verify all the pages from `first` to `last`, which must not come before it."""
    if watch.states and unlikely(
        <size_t>last - <size_t>first > (1 << PAGE_SHIFT)
        or state_of(watch, first) & state_of(watch, last) != CHECKED
    ):
        check_pages(watch.table, first, last)


cdef inline bint is_damaged(const Watch* watch) noexcept nogil:
    return watch.table != NULL and unlikely(watch.table.damage[0] != 0)


cdef inline void mark_senseless(const Watch* watch) noexcept nogil:
    """Flag the file as damaged because its data is impossible, although its checksums match."""
    if watch.table and not is_damaged(watch):
        watch.table.damage[0] = -1


cdef inline int confirm(const Watch* watch) except -1 nogil:
    """Raise if any page of the file has been found damaged."""
    if is_damaged(watch):
        raise_damage(watch.table)
    return 0
