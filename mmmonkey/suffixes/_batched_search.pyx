"""Read-ahead for a pass over a text, whose searches would each wait for the disk in turn."""

from libc.stdint cimport int64_t, uint32_t
from libc.time cimport time_t

from ..support._interrupts cimport heed_interrupt
from ..support._pages cimport is_cold
from ._part cimport Parts, in_own_symbols


cdef enum:
    WINDOW = 6  # tokens; a longer search from the same place seldom reads other pages
    WORTH_A_TRY = 1024  # tokens; a text this long gets one batch even if the index is not cold


def read_ahead(Parts parts not None, const uint32_t[::1] text not None):
    """Search from each position of the text to load its pages, while the index is cold."""
    cdef int64_t done = 0
    cdef time_t heard = 0
    with nogil:
        while done < text.shape[0] and (is_cold() or done == 0 and text.shape[0] >= WORTH_A_TRY):
            done += read_ahead_of(parts, &text[done], text.shape[0] - done)
            heed_interrupt(&heard)


cdef int64_t read_ahead_of(Parts parts, const uint32_t* text, int64_t size) noexcept nogil:
    """Search from the first few positions in one batch, and return how many were searched."""
    cdef Lane lanes[LANES]
    cdef uint32_t buffer[LANES + WINDOW]
    cdef const uint32_t* own
    cdef int count = min(size, <int64_t>LANES), i
    cdef int64_t part
    for part in range(parts.count):
        if parts.sa[part].compact:  # its searches cannot request their pages in advance
            continue
        own = in_own_symbols(&parts.sa[part], text, min(size, <int64_t>(LANES + WINDOW)), buffer)
        for i in range(count):
            lanes[i].sa = &parts.sa[part]
            lanes[i].search.query, lanes[i].search.length = own + i, min(size - i, <int64_t>WINDOW)
        find_together(lanes, count, True)
    return count
