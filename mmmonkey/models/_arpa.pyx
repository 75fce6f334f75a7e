"""Enumerating a smoothed model's n-grams and formatting them as the lines of an ARPA file."""

cimport cython
from libc.math cimport llround, log10
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

import numpy as np

from ..suffixes._context_tree cimport END, Node, Nodes, Tree, begin_children, next_child
from ..support._machine cimport prefetch
from ._kneser_ney cimport UNKNOWN, Smoothing
from ._batched_steps cimport NOTHING, START, Step, BatchedSteps

cdef enum:
    FIGURES = 32  # the most bytes that a line needs apart from its words
    AHEAD = 16  # how many n-grams ahead to prefetch words


@cython.final
cdef class Walk:
    """A preorder walk over the n-grams that start with `<s>` if `anchored`, or else all others."""

    cdef Tree tree
    cdef Nodes path
    cdef int64_t depth, longest

    def __cinit__(self, Smoothing model not None, bint anchored):
        self.tree, self.longest = model.tree, model.order - anchored
        self.path = Nodes(model.tree, model.order + 1)
        model.tree.root(self.path.each, anchored)
        begin_children(self.path.each, self.path.each + 1)
        self.depth = 0 if self.longest else -1

    def take(self, int64_t limit):
        """Return the next n-grams as (length, last symbol) rows, and `old`; or None at the end.

        The first `old` rows were returned before. They are the prefixes of the first new n-gram.
        """
        if self.depth < 0:
            return None
        cdef int64_t old = self.depth, size
        grams = np.empty((old + limit, 2), np.int64)
        cdef int64_t[:, ::1] cells = grams
        for size in range(old):
            cells[size, 0], cells[size, 1] = size + 1, self.path.each[size + 1].symbol
        size = old
        cdef Node* child
        with nogil:
            while size < cells.shape[0] and self.depth >= 0:
                child = self.path.each + self.depth + 1
                if not next_child(child - 1, child):
                    self.depth -= 1
                    continue
                cells[size, 0], cells[size, 1] = child.length, child.symbol
                size += 1
                if child.symbol != END and child.length < self.longest:
                    begin_children(child, child + 1)
                    self.depth += 1
        self.tree.confirm_files()
        return grams[:size], old


@cython.final
cdef class ArpaLines:
    """Formats batches of n-grams from a `Walk` as ARPA lines.

    Symbol s is spelled `spellings[bounds[s]:bounds[s + 1]]`, and symbol 0 is `</s>`.
    """

    cdef BatchedSteps steps
    cdef const uint8_t[::1] spellings
    cdef const uint64_t[::1] bounds
    cdef int64_t mark, order, unknown
    # For each prefix of the current n-gram: its last symbol, its step and its bytes in `words`.
    cdef int64_t[::1] symbols, numbers, widths
    cdef uint8_t[::1] words

    def __cinit__(
        self, Smoothing model not None, bint anchored, spellings, bounds, widest, int64_t unknown
    ):
        """If `unknown` is not 0, that symbol also stands for all out-of-vocabulary tokens."""
        self.steps, self.order, self.mark = BatchedSteps(model), model.order, anchored
        self.unknown = unknown or UNKNOWN
        self.spellings, self.bounds = spellings, bounds
        if len(bounds) != model.tree.symbols + 2:
            raise ValueError("the words do not fit the vocabulary")
        self.symbols, self.numbers, self.widths = np.zeros((3, self.order + 1), np.int64)
        self.words = np.empty((widest + 1) * self.order + 4, np.uint8)
        memcpy(&self.words[0], b"\t<s>", 4)
        self.widths[0] = 4 if anchored else 0

    def start_weight(self):
        """Return the backoff weight of the context `<s>`."""
        self.steps.model.confirm_files()
        return self.steps.start.chain.levels[1].weight if self.order > 1 else 1

    def of(self, const int64_t[:, ::1] grams not None, int64_t old):
        """Return the lines for a batch of n-grams, by order from 1, skipping the first `old`."""
        cdef double[:, ::1] figures = np.empty((grams.shape[0], 2))
        cdef int64_t[::1] places = np.zeros(self.order + 1, np.int64)
        with nogil:
            self.work_out(grams, figures)
            self.measure(grams, places)
        self.steps.model.confirm_files()
        starts = np.cumsum(places)
        text, places = np.empty(starts[self.order], np.uint8), starts.copy()
        cdef uint8_t[::1] cells = text
        with nogil:
            self.spell(grams, figures, old, &cells[0], places)
        return [text[starts[n] : places[n]] for n in range(self.order)]

    cdef int work_out(self, const int64_t[:, ::1] grams, double[:, ::1] figures) except -1 nogil:
        """Compute each n-gram's probability and backoff weight into `figures`."""
        cdef int64_t done = 0, stop, length, i
        cdef const Step* step
        while done < grams.shape[0]:
            self.steps.clear()
            self.numbers[0] = self.steps.add(START, NOTHING) if self.mark else NOTHING
            for length in range(1, grams[done, 0]):
                self.add(length, self.symbols[length])
            step, stop = self.steps.each + self.steps.size, done
            while stop < grams.shape[0] and self.steps.size + 2 <= self.steps.capacity:
                self.add(grams[stop, 0], grams[stop, 1])
                if grams[stop, 1] == self.unknown:
                    self.steps.add(UNKNOWN, self.numbers[grams[stop, 0] - 1])
                stop += 1
            self.steps.work_out()
            for i in range(done, stop):
                figures[i, 0], figures[i, 1] = step.probability, step.weight
                if grams[i, 1] == self.unknown:
                    step += 1
                    figures[i, 0] += step.probability
                step += 1
            done = stop
        return 0

    cdef void add(self, int64_t length, int64_t symbol) noexcept nogil:
        self.symbols[length] = symbol
        self.numbers[length] = self.steps.add(symbol, self.numbers[length - 1])

    cdef void measure(self, const int64_t[:, ::1] grams, int64_t[::1] sizes) noexcept nogil:
        """Add up an upper bound on the bytes that the lines of each order need."""
        cdef int64_t i, length, symbol
        for i in range(grams.shape[0]):
            prefetch(&self.bounds[grams[min(i + AHEAD, grams.shape[0] - 1), 1]])
            length, symbol = grams[i, 0], grams[i, 1]
            self.widths[length] = self.widths[length - 1] + 1 + self.width_of(symbol)
            sizes[length + self.mark] += self.widths[length] + FIGURES

    cdef void spell(
        self,
        const int64_t[:, ::1] grams,
        const double[:, ::1] figures,
        int64_t old,
        uint8_t* text,
        int64_t[::1] places,
    ) noexcept nogil:
        """Write each line at its order's offset, reusing the words spelled for its prefix."""
        cdef int64_t i, length, symbol, width, size
        cdef uint8_t* line
        for i in range(grams.shape[0]):
            prefetch(&self.spellings[self.bounds[grams[min(i + AHEAD, grams.shape[0] - 1), 1]]])
            length, symbol = grams[i, 0], grams[i, 1]
            width = self.widths[length - 1]
            self.words[width] = ord(" ") if width else ord("\t")
            size = self.width_of(symbol)
            memcpy(&self.words[width + 1], &self.spellings[self.bounds[symbol]], size)
            self.widths[length] = width = width + 1 + size
            if i < old:
                continue
            line = text + places[length + self.mark - 1]
            size = put_log(line, 0, figures[i, 0])
            memcpy(line + size, &self.words[0], width)
            size += width
            if symbol != END and length + self.mark < self.order:
                line[size] = ord("\t")
                size = put_log(line, size + 1, figures[i, 1])
            line[size] = ord("\n")
            places[length + self.mark - 1] += size + 1

    cdef int64_t width_of(self, int64_t symbol) noexcept nogil:
        return self.bounds[symbol + 1] - self.bounds[symbol]


cdef int64_t put_log(uint8_t* line, int64_t size, double value) noexcept nogil:
    """Write log10 of a value up to 1, to 7 decimals. Unlike printf, this ignores the locale."""
    cdef uint32_t number = llround(-1e7 * log10(min(value, 1) if value > 1e-99 else 1e-99))
    cdef int64_t end = size + (11 if number >= 10**8 else 10), at
    line[size], line[end - 8] = ord("-"), ord(".")
    for at in range(end - 1, size, -1):
        if at != end - 8:
            line[at] = ord("0") + number % 10
            number //= 10
    return end
