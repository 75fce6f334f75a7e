"""Batched scoring of texts with a smoothed model, and the summing of any model's scores."""

cimport cython
from libc.math cimport log2
from libc.stdint cimport int64_t, uint8_t, uint32_t

import numpy as np

from ..suffixes._context_tree cimport END
from ._kneser_ney cimport UNKNOWN, Smoothing
from ._batched_steps cimport NOTHING, START, BatchedSteps


@cython.final
cdef class SmoothedScorer:
    """A batched equivalent of a `Scorer` over the model's predictor."""

    cdef BatchedSteps steps

    def __cinit__(self, Smoothing model not None):
        self.steps = BatchedSteps(model)
        self.follow(START)

    def take(self, const uint32_t[::1] symbols not None, const int64_t[::1] ends not None):
        cdef int64_t size = symbols.shape[0], ended = 0, i = 0, event = 0, first, number
        probabilities = np.empty(size + ends.shape[0])
        lengths = np.empty(size + ends.shape[0], np.int64)
        cdef double[::1] chances = probabilities
        cdef int64_t[::1] used = lengths
        cdef BatchedSteps steps = self.steps
        with nogil:
            while event < chances.shape[0]:
                first = steps.size
                while i + ended < chances.shape[0] and steps.size + 2 <= steps.capacity:
                    if i == size or (ended < ends.shape[0] and ends[ended] == i):
                        self.follow(END)
                        self.follow(START)
                        ended += 1
                    else:
                        self.follow(<int64_t>symbols[i] if symbols[i] else <int64_t>UNKNOWN)
                        i += 1
                steps.work_out()
                for number in range(first, steps.size):
                    if steps.each[number].symbol != START:
                        chances[event] = steps.each[number].probability
                        used[event] = steps.each[number].used
                        event += 1
                self.keep_run_up()
        steps.model.confirm_files()
        return probabilities, lengths

    cdef void follow(self, int64_t symbol) noexcept nogil:
        self.steps.add(symbol, self.steps.size - 1)

    cdef void keep_run_up(self) noexcept nogil:
        """Keep only the last steps that form a context, to be replayed before the next batch."""
        cdef int64_t size = self.steps.size, number
        cdef int64_t first = max(size - (self.steps.each[size - 1].depth - 1), NOTHING + 1)
        self.steps.clear()
        for number in range(first, size):
            self.follow(self.steps.each[number].symbol)


def totals(
    const double[::1] probabilities not None,
    const uint8_t[::1] unknown not None,
    const int64_t[::1] sizes not None,
):
    """Total the events, unknown events, known bits and unknown bits of each run in `sizes`."""
    table = np.zeros((sizes.shape[0], 4))
    cdef double[:, ::1] cells = table
    cdef int64_t run, event, start = 0, stop
    cdef int64_t events = min(probabilities.shape[0], unknown.shape[0])
    with nogil:
        for run in range(sizes.shape[0]):
            stop = min(start + max(sizes[run], 0), events)
            cells[run, 0] = stop - start
            for event in range(start, stop):
                cells[run, 1] += unknown[event]
                cells[run, 3 if unknown[event] else 2] -= log2(probabilities[event])
            start = stop
    return table
