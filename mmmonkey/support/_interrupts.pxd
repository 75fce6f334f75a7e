# Handling Ctrl-C in a loop that does not hold the GIL.

from cpython.exc cimport PyErr_CheckSignals
from libc.time cimport time, time_t


cdef inline int heed_interrupt(time_t* heard) except -1 nogil:
    """Check for signals once a second. `heard` is the time of the last call, or 0 at first.

    It goes by the clock, not by counting steps, since a step's cost may vary a millionfold.
    """
    cdef time_t now = time(NULL)
    if heard[0] and now != heard[0]:
        with gil:
            PyErr_CheckSignals()
    heard[0] = now
    return 0
