"""The compiled interface of a language model, which reads tokens and predicts each one."""

cimport cython
from cpython cimport array
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.time cimport time_t

import array

import numpy as np

from ..support._interrupts cimport heed_interrupt

CHOICE = np.dtype([("weight", np.float64), ("symbol", np.int64)])


cdef class Predictor:
    """One pass of a model over texts. Symbol 0 is unknown in a text, but the end among choices."""

    def after(self, array.array text not None, int64_t context, bint at_start):
        """Return the probability of `text[context]`, or of the end if the text stops there."""
        self.read_all(text.data.as_uints, context, at_start)
        chance = self.read(text.data.as_uints + context) if context < len(text) else self.ending()
        self.confirm_files()
        return chance

    def known_length(self, array.array context not None, bint at_start):
        self.read_all(context.data.as_uints, len(context), at_start)
        self.confirm_files()
        return self.context_length()

    cdef int read_all(self, const uint32_t* text, int64_t length, bint at_start) except -1 nogil:
        """Reset, and read a text. A model may skip tokens that are too far back to matter."""
        cdef int64_t i
        cdef time_t heard = 0
        self.begin(at_start)
        for i in range(length):
            self.read(text + i)
            heed_interrupt(&heard)
        return 0

    cdef int confirm_files(self) except -1:
        """Raise if a file that the model reads has been found damaged."""
        raise NotImplementedError

    cdef void begin(self, bint at_start) noexcept nogil:
        """Forget all that was read. `at_start` says that a document starts here."""

    cdef double read(self, const uint32_t* token) noexcept nogil:
        """Return a token's probability and advance. Earlier tokens must precede it in memory."""
        return 0

    cdef double ending(self) noexcept nogil:
        """Return the probability that the document ends here."""
        return 0

    cdef int64_t context_length(self) noexcept nogil:
        """Return how many of the latest tokens the model uses as context."""
        return 0

    cdef double unknown(self) noexcept nogil:
        """Return the total probability of all out-of-vocabulary tokens."""
        return 0

    cdef int64_t layers(self) noexcept nogil:
        return 1

    cdef Layer layer(self, int64_t place) noexcept nogil:
        return Layer(NULL, 0, False)

    cdef int64_t list_shares(self, int64_t place, Choice* shares) except -1 nogil:
        """Write a layer's shares in symbol order, and return how many there are."""
        return 0

    cdef int64_t draw(self, uint64_t* state) noexcept nogil:
        """Draw a symbol. Return -1 for the unknown token, or if the caller must use the layers."""
        return -1


@cython.final
cdef class Scorer:
    """Scores documents in pieces, keeping only the tokens that the model may still use as context.

    With `going_on`, each token's probability is conditional on the document not ending there.
    """

    cdef Predictor predictor
    cdef bint going_on
    cdef array.array text

    def __cinit__(self, Predictor predictor not None, bint going_on=False):
        self.predictor, self.going_on, self.text = predictor, going_on, array.array("I")
        predictor.begin(True)

    def take(self, const uint32_t[::1] symbols not None, const int64_t[::1] ends not None):
        """Return the probability and context length of each token and each end of a document."""
        cdef int64_t size = symbols.shape[0], ended = 0, i = 0, event
        probabilities = np.empty(size + ends.shape[0])
        lengths = np.empty(size + ends.shape[0], np.int64)
        cdef double[::1] chances = probabilities
        cdef int64_t[::1] used = lengths
        cdef const uint32_t* tokens = self.keep(symbols)
        cdef time_t heard = 0
        cdef double left
        with nogil:
            for event in range(chances.shape[0]):
                if i == size or (ended < ends.shape[0] and ends[ended] == i):
                    chances[event] = self.predictor.ending()
                    used[event] = self.predictor.used
                    self.predictor.begin(True)
                    ended += 1
                else:
                    left = 1 - self.predictor.ending() if self.going_on else 1
                    chances[event] = self.predictor.read(tokens + i) / left
                    used[event] = self.predictor.used
                    i += 1
                if event & 15 == 0:
                    heed_interrupt(&heard)
        self.predictor.confirm_files()
        return probabilities, lengths

    cdef const uint32_t* keep(self, const uint32_t[::1] symbols) except? NULL:
        """Copy the symbols to just after their context, and return a pointer to the copy."""
        cdef int64_t before = len(self.text), context = self.predictor.context_length()
        if before > 2 * context:
            del self.text[: before - context]
            before = context
        array.extend_buffer(self.text, <char*>&symbols[0], symbols.shape[0])
        return self.text.data.as_uints + before
