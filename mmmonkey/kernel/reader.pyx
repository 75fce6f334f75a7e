# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""What every language model does: it reads a text, and says how likely each token was."""

from cpython cimport array
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint32_t, uint64_t

import numpy as np

CHOICE = np.dtype([("weight", np.float64), ("symbol", np.int64)])


cdef class Reader:
    """One pass of a model over texts. In a text, 0 is unknown; among choices, it is the end."""

    def score(
        self,
        const uint32_t[::1] symbols not None,
        const int64_t[::1] bounds not None,
        bint going_on=False,
    ):
        """The probability and `used` of each document's tokens and then of its end.

        With `going_on`, a token's probability is given that the document does not end there.
        """
        cdef double left
        cdef int64_t documents = bounds.shape[0] - 1, document, i
        probabilities = np.empty(symbols.shape[0] + documents)
        lengths = np.empty(symbols.shape[0] + documents, np.int64)
        cdef double[::1] chances = probabilities
        cdef int64_t[::1] used = lengths
        with nogil:
            for document in range(documents):
                self.begin(True)
                for i in range(bounds[document], bounds[document + 1]):
                    left = 1 - self.ending() if going_on else 1
                    chances[i + document] = self.read(&symbols[i]) / left
                    used[i + document] = self.used
                    if i & 0xFFFF == 0xFFFF:
                        with gil:
                            PyErr_CheckSignals()
                chances[bounds[document + 1] + document] = self.ending()
                used[bounds[document + 1] + document] = self.used
        return probabilities, lengths

    def after(self, array.array text not None, int64_t context, bint at_start):
        """The probability of the token after the `context`, or of the end if there is none."""
        self.read_all(text.data.as_uints, context, at_start)
        return self.read(text.data.as_uints + context) if context < len(text) else self.ending()

    def known_length(self, array.array context not None, bint at_start):
        self.read_all(context.data.as_uints, len(context), at_start)
        return self.context_length()

    def choices(self, array.array context not None, bint at_start):
        cdef Choice[::1] cells = np.empty(self.symbols + 1, CHOICE)
        self.read_all(context.data.as_uints, len(context), at_start)
        return np.asarray(cells[: self.list_choices(&cells[0])])

    cdef int read_all(self, const uint32_t* text, int64_t length, bint at_start) except -1 nogil:
        cdef int64_t i
        self.begin(at_start)
        for i in range(length):
            self.read(text + i)
        return 0

    cdef void begin(self, bint at_start) noexcept nogil:
        """Forget all that was read. `at_start` says that a document starts here."""

    cdef double read(self, const uint32_t* token) noexcept nogil:
        """Give a token's probability, and move past it. Those read earlier stand before it."""
        return 0

    cdef double ending(self) noexcept nogil:
        """The probability that the document ends here."""
        return 0

    cdef int64_t context_length(self) noexcept nogil:
        """How many of the last tokens the model goes by."""
        return 0

    cdef int64_t list_choices(self, Choice* choices) except -1 nogil:
        """All that can come next, in the order of the symbols, and how many those are."""
        return 0

    cdef int64_t draw(self, uint64_t* state) noexcept nogil:
        """A random choice, if there is a faster way to one than listing them all; else -1."""
        return -1

    cdef bint retreat(self, const uint32_t* end) noexcept nogil:
        """Go by one token less, if that gives more choices. `end` is just after the last read."""
        return False
