# Pages that check themselves. A kernel calls `touch` for what it reads of a file, before or after
# reading it. Damage only sets a flag, and the kernel goes on: so it calls `confirm` before it
# gives an answer. The flag stays set, since what a kernel keeps may rest on the damage.

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t


cdef extern from * nogil:
    bint unlikely(bint condition)


cdef enum:
    PAGE_SHIFT = 12
    CHECKED = 1  # a page's state, which starts at 0
    ASKED = 2


cdef struct PageTable:  # of one mapping of a file
    const uint8_t* start
    int64_t size  # of the bytes that have sums
    const uint64_t* sums  # NULL if the file has none
    uint64_t seed
    uint8_t* states  # of each page, and then of each run of sums
    int64_t* damage  # where a damaged page ends; or 0; or -1 if no one page is to blame
    void* owner  # its `Pages`


cdef struct Watch:  # all zeros for arrays that are in no file
    size_t states  # the address of the state that a page at address 0 would have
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
    """The caller keeps `pages` alive."""
    return Watch(0, NULL) if pages is None else pages.watch


cdef inline uint8_t state_of(const Watch* watch, const void* address) noexcept nogil:
    return (<const uint8_t*>(watch.states + (<size_t>address >> PAGE_SHIFT)))[0]


cdef inline bint is_unchecked(const Watch* watch, const void* address) noexcept nogil:
    """Whether this process has yet to read a page, which may then still be on the disk."""
    return watch.states != 0 and state_of(watch, address) != CHECKED


cdef inline void ask_for(const Watch* watch, const void* address) noexcept nogil:
    """Have the disk read a page and its sum, unless that was done before. Does not wait."""
    if watch.states and unlikely(state_of(watch, address) == 0):
        request_page(watch.table, address)


cdef inline void ask_for_all(
    const Watch* watch, const void* first, const void* last
) noexcept nogil:
    """All from one address to another, in few requests."""
    if watch.states:
        request_pages(watch.table, first, last)


cdef inline void touch(const Watch* watch, const void* address) noexcept nogil:
    if unlikely(is_unchecked(watch, address)):
        check_pages(watch.table, address, address)


cdef inline void touch_all(const Watch* watch, const void* first, const void* last) noexcept nogil:
    """All from one address to another, which is not before it."""
    if watch.states and unlikely(
        <size_t>last - <size_t>first > (1 << PAGE_SHIFT)
        or state_of(watch, first) & state_of(watch, last) != CHECKED
    ):
        check_pages(watch.table, first, last)


cdef inline bint is_damaged(const Watch* watch) noexcept nogil:
    return watch.table != NULL and unlikely(watch.table.damage[0] != 0)


cdef inline void mark_senseless(const Watch* watch) noexcept nogil:
    """For what cannot be right, although its pages match their sums."""
    if watch.table and not is_damaged(watch):
        watch.table.damage[0] = -1


cdef inline int confirm(const Watch* watch) except -1 nogil:
    """Raise if any page of the file has been found damaged."""
    if is_damaged(watch):
        raise_damage(watch.table)
    return 0
