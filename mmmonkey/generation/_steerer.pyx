"""Sampling from any model with a temperature, top-k, top-p or a limit on copying."""

cimport cython
from cpython cimport array
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.time cimport time_t

import numpy as np

from ..models._predictor import CHOICE

from ..suffixes._matching_statistics cimport Miss
from ..suffixes._context_tree cimport END, Node, begin_children, is_anchored, narrow, next_child
from ..support._interrupts cimport heed_interrupt
from ..models._longest_context cimport Longest
from ..models._predictor cimport Choice, Predictor
from ._top_k_top_p cimport TopSampler
from ..models._next_tables cimport Tables


cdef enum:
    STUCK = -1
    QUICK_TRIES = 8


@cython.final
cdef class Steerer:
    """Draws tokens from a model, forbidding any that would extend `copied` beyond its limit."""

    cdef Predictor model
    cdef Longest monkey  # the model, if it is unsmoothed and so may need to back off
    cdef Longest copied
    cdef TopSampler sifter
    cdef int64_t written
    cdef bint whole, is_plain
    cdef public uint64_t state  # the random generator's state; any seed is a valid one
    cdef Choice[::1] barred
    cdef readonly bint ended  # the model chose the end of the document

    def __cinit__(
        self,
        Predictor model not None,
        Longest copied,
        double temperature,
        int64_t top_k,
        double top_p,
        bint whole,
    ):
        self.model, self.copied, self.whole = model, copied, whole
        self.monkey = model if isinstance(model, Longest) else None
        if self.monkey is not None and copied is None:  # then only an end is ever barred
            self.monkey.list_by_rows()
        self.is_plain = temperature == 1 and top_p == 1 and top_k > model.symbols
        self.sifter = TopSampler(Tables(model), temperature, top_k, top_p)
        self.barred = np.empty(model.symbols + 2, CHOICE)

    def begin(self, array.array prompt not None):
        self.model.read_all(prompt.data.as_uints, len(prompt), self.whole)
        if self.copied is not None:
            self.copied.read_all(prompt.data.as_uints, len(prompt), False)
        self.written, self.ended = 0, False

    def write(self, array.array text not None, int64_t length):
        """Append up to `length` tokens to the text read so far, and return how many."""
        cdef int64_t before = len(text), size = before, symbol = END
        cdef time_t heard = 0
        array.resize_smart(text, before + length)
        cdef uint32_t* symbols = text.data.as_uints
        with nogil:
            while size < before + length:
                symbol = self.choose(symbols + size)
                if symbol == STUCK or symbol == END:
                    self.ended = symbol == END
                    break
                symbols[size] = symbol
                self.model.read(symbols + size)
                if self.copied is not None:
                    self.copied.read(symbols + size)
                size += 1
                self.written += 1
                heed_interrupt(&heard)
        self.model.confirm_files()
        if self.copied is not None:
            self.copied.confirm_files()
        del text[size:]
        return size - before

    cdef int64_t choose(self, const uint32_t* end) except -2 nogil:
        cdef int64_t symbol
        if self.monkey is not None and not self.has_choice() and not self.back_off(end):
            return STUCK
        for _ in range(QUICK_TRIES if self.is_plain else 0):
            symbol = self.model.draw(&self.state)
            if symbol != STUCK and self.allows(symbol):
                return symbol
        return self.sift()

    cdef int64_t sift(self) except -2 nogil:
        cdef Choice* barred = &self.barred[1]
        cdef int64_t size = self.copied.list_shares(0, barred) if self.at_limit() else 0
        if size and barred.symbol == END:  # ending the document copies nothing
            barred, size = barred + 1, size - 1
        if not self.may_end():
            barred, size = barred - 1, size + 1
            barred.symbol = END
        cdef int64_t drawn = self.sifter.draw(barred, size, &self.state)
        return drawn if self.monkey is None else self.monkey.symbol_of(drawn)

    cdef bint has_choice(self) noexcept nogil:
        """Return whether some allowed token follows the monkey's context."""
        cdef const Node* context = self.monkey.context
        if self.at_limit() and context.length >= self.copied.limit:
            return self.may_end() and narrow(context, END, self.monkey.child)
        begin_children(context, self.monkey.child)
        while next_child(context, self.monkey.child):
            if self.allows(self.monkey.child.symbol):
                return True
        return False

    cdef bint back_off(self, const uint32_t* end) noexcept nogil:
        """Back off to the longest context that allows a token, by binary search on length."""
        cdef int64_t barred = self.monkey.context.length + is_anchored(self.monkey.context)
        cdef int64_t allowed = -1, step = 1, trial = -1
        if self.written and self.monkey.ending() == 1:  # a dead end, where the text stops
            return False
        while barred - allowed > 1:
            trial = max(barred - step, (allowed + barred) >> 1)
            self.monkey.find_ending(Miss(0, 0, 0), end, trial)
            if self.has_choice():
                allowed = trial
            else:
                barred = trial
                step = min(2 * step, barred)
        if 0 <= allowed != trial:
            self.monkey.find_ending(Miss(0, 0, 0), end, allowed)
        return allowed >= 0

    cdef bint may_end(self) noexcept nogil:
        return self.whole and self.written > 0

    cdef bint at_limit(self) noexcept nogil:
        return self.copied is not None and self.copied.context.length == self.copied.limit

    cdef bint allows(self, int64_t symbol) noexcept nogil:
        if symbol == END:
            return self.may_end()
        return not (self.at_limit() and narrow(self.copied.context, symbol, self.copied.child))
