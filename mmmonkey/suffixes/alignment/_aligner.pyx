"""Finding every passage of a file that is within a number of edits of a text.

An edit adds, drops or replaces one token. The hits of some seeds are filtered, and the text around
the survivors is scanned. If that would cost more than to scan the whole file, the file is scanned,
so the time is never more than linear in its size.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy
from libc.time cimport time_t

import numpy as np

from ...support._growable cimport with_room
from ...support._interrupts cimport heed_interrupt
from ...support._machine cimport prefetch
from ...support._pages cimport ask_for, is_cold
from ...support._stable_sort cimport Weighted, heaviest_first
from .._binary_search cimport Search, find, next_break
from .._part cimport (
    Parts, SuffixArray, address_of, confirm_parts, peek_suffix, prefetch_suffix, suffix_at,
    token_at,
)
from ._bit_vectors cimport BitVectors
from ._seeds cimport Piece, Seeds, count_pieces
from ._suffix_filter cimport HORIZON, Filter, passes, prepare_filter
from ._wavefront cimport Wavefront, in_array, in_part

LONGEST = 1 << 14  # tokens in a text; the cost of each passage grows as the square of its length
MOST_STEPS = 1 << 34  # of a scan, for one text: a minute or two

cdef int64_t LAST = 1LL << 62  # a window's weight is this less its start, so that they sort


cdef enum:
    AHEAD = 12  # rows
    MOST_WINDOWS = 1 << 22
    STEPS_A_ROW = 8  # the cost of fetching a row's text, in steps of a scan
    WALK = 32  # the cost of a row's position in a compact part, in tokens read
    MANY = 8  # rows; in a compact part, fewer are not worth a search for those that go on alike


cdef struct Passage:
    int64_t text  # its number in a batch
    int64_t start  # in the file
    int64_t length
    int64_t edits


cdef struct Ending:  # what a scan found
    int64_t floor  # it read one document from here...
    int64_t ceiling  # ...to here
    int64_t first  # the first end of a passage within the bound
    int64_t best  # the first end with the fewest edits
    int64_t edits


@cython.final
cdef class Aligner:
    """Searches the parts of one file, for one thread. Texts are in that file's symbols.

    Of passages that overlap, it gives the one with the fewest edits, then the leftmost, and then
    the longest.
    """

    cdef Parts parts
    cdef Seeds seeds
    cdef BitVectors vectors
    cdef Wavefront wavefront
    cdef const uint32_t[::1] symbols
    cdef const uint32_t* text
    cdef int64_t number, length, bound, most_steps
    cdef bint only_closest
    cdef time_t heard

    # A full part can read the whole file's text, so all are searched together. A compact part is
    # searched alone.
    cdef const SuffixArray* sa
    cdef int64_t together, next_part
    cdef Weighted* windows  # where a passage may lie, with its end as the item
    cdef int64_t window_count, windows_room, next_window, position, stop
    cdef Passage* found
    cdef int64_t found_count, found_room

    def __cinit__(self, Parts parts not None, const uint32_t[::1] symbols not None):
        self.parts, self.symbols, self.most_steps = parts, symbols, MOST_STEPS
        self.together = 1 if parts.sa.compact else parts.count
        self.seeds, self.vectors, self.wavefront = Seeds(), BitVectors(), Wavefront()

    def __dealloc__(self):
        free(self.windows)
        free(self.found)

    def passages(self, int64_t bound, int64_t most):
        """Search for all the symbols as one text, and yield tables of about `most` passages."""
        cdef bint goes_on = True
        self.check(np.array([[0, self.symbols.shape[0], bound]]))
        self.begin(0, 0, self.symbols.shape[0], bound)
        while goes_on:
            with nogil:
                goes_on = self.advance(most)
            yield self.taken()

    def search(self, const int64_t[:, ::1] texts not None, bint only_closest=False):
        """Search for texts, each of which is a row of a start, a stop and a bound.

        Return a row for each passage: its text, start, length and edits. If a text would take more
        than MOST_STEPS, its last row has a length of 0.
        """
        cdef int64_t i
        self.check(np.asarray(texts))
        self.only_closest = only_closest
        with nogil:
            for i in range(texts.shape[0]):
                self.begin(i, texts[i, 0], texts[i, 1], texts[i, 2])
                self.advance(LAST)
        return self.taken()

    def count(self, const int64_t[:, ::1] texts not None):
        """Count the exact hits of texts, each of which is a row of a start and a stop."""
        table = np.zeros((texts.shape[0], 4), np.int64)
        table[:, 0], table[:, 1] = texts[:, 0], np.subtract(texts[:, 1], texts[:, 0])
        cdef int64_t[:, ::1] pieces = table
        cdef int64_t i, size = pieces.shape[0]
        with nogil:
            for i in range(self.parts.count):
                count_pieces(self.parts.sa + i, &self.symbols[0], <Piece*>&pieces[0, 0], size)
        confirm_parts(self.parts)
        return table[:, 2]

    def align(self, const int64_t[:, ::1] pairs not None):
        """Align pairs, each a row of a text's start and stop and a passage's start and length.

        Return the edits of each; masks of the unchanged tokens of all the texts, end to end, and
        of all the passages; and the passages' symbols.
        """
        sums = np.sum(pairs, axis=0)
        arrays = (
            np.empty(pairs.shape[0], np.int64),
            np.empty(sums[1] - sums[0], np.uint8),
            np.empty(sums[3], np.uint8),
            np.empty(sums[3], np.uint32),
        )
        cdef int64_t[::1] edits = arrays[0]
        cdef uint8_t[::1] kept = arrays[1], copied = arrays[2]
        cdef uint32_t[::1] tokens = arrays[3]
        cdef int64_t i, j, a = 0, b = 0, size
        cdef const SuffixArray* sa
        with nogil:
            for i in range(pairs.shape[0]):
                sa, size = self.parts.sa, pairs[i, 1] - pairs[i, 0]
                while sa < self.parts.sa + self.parts.count - 1 and sa[1].origin <= pairs[i, 2]:
                    sa += 1
                for j in range(pairs[i, 3]):
                    tokens[b + j] = token_at(sa, max(pairs[i, 2] + j - sa.origin, 0))
                edits[i] = self.wavefront.align(
                    in_array(&self.symbols[0], pairs[i, 0], 1, size),
                    in_array(&tokens[0], b, 1, pairs[i, 3]),
                    &kept[a],
                    &copied[b],
                )
                a, b = a + size, b + pairs[i, 3]
        confirm_parts(self.parts)
        return arrays[0], arrays[1].view(bool), arrays[2].view(bool), arrays[3]

    cdef check(self, texts):
        starts, stops, bounds = texts.T
        is_inside = (starts >= 0) & (stops <= self.symbols.shape[0]) & (stops - starts <= LONGEST)
        if not np.all(is_inside & (bounds >= 0) & (bounds < stops - starts)):
            raise ValueError("a text or its bound is out of range")

    cdef taken(self):
        table = np.empty((self.found_count, 4), np.int64)
        cdef int64_t[:, ::1] cells = table
        if self.found_count:
            memcpy(&cells[0, 0], self.found, self.found_count * sizeof(Passage))
        self.found_count = 0
        confirm_parts(self.parts)
        return table

    cdef int begin(
        self, int64_t number, int64_t start, int64_t stop, int64_t bound
    ) except -1 nogil:
        self.number, self.bound = number, bound
        self.text, self.length = &self.symbols[start], stop - start
        self.next_part = self.next_window = self.window_count = self.position = self.stop = 0
        return self.vectors.prepare(self.text, self.length)

    cdef bint advance(self, int64_t most) except -1 nogil:
        """Search on until `most` passages have been found. Return whether there may be more."""
        while self.found_count < most:
            heed_interrupt(&self.heard)
            if self.bound < 0:
                return False
            if self.position < self.stop:
                self.position = self.take_passage(self.position, self.stop)
            elif self.next_window < self.window_count:
                self.position = LAST - self.windows[self.next_window].weight
                self.stop = self.windows[self.next_window].item
                self.next_window += 1
                self.expect_window(self.next_window + AHEAD)
            elif self.next_part == self.parts.count:
                return False
            elif not self.find_windows():
                self.add(0, 0, 0)
                return False
        return True

    cdef bint find_windows(self) except -1 nogil:
        """Find where the next parts may have a passage. Return whether that is little enough."""
        cdef int64_t steps = 1 + self.bound // 32, i, covered = 0
        self.sa = self.parts.sa + self.next_part
        self.next_part += self.together
        self.next_window = self.window_count = 0
        self.seeds.choose(self.sa, self.together, self.text, self.length, self.bound + 1)
        # To read a token of a compact part costs more than all its steps.
        cdef int64_t patience = self.sa.length * (1 if self.sa.compact else steps)
        patience = min(patience, self.most_steps)
        for i in range(self.together):
            patience = self.filter_hits(self.sa + i, patience)
        if patience < 0:
            self.window_count = 0
            self.add_window(0, self.sa.length)
        self.join_windows()
        for i in range(self.window_count):
            covered += self.windows[i].item - (LAST - self.windows[i].weight)
        for i in range(AHEAD + 1):
            self.expect_window(i)
        return covered * steps <= self.most_steps

    cdef int64_t filter_hits(self, const SuffixArray* sa, int64_t patience) except? -2 nogil:
        """Add a window for each hit of a seed that passes the filter. Return the patience left."""
        cdef Piece* seeds = self.seeds.pieces
        cdef uint32_t read[2 * HORIZON + 2]
        cdef int64_t i, row, high, end, depth, start
        cdef bint has_passed, cold = is_cold()
        cdef Filter test
        cdef Search search
        for i in range(self.seeds.size):
            seeds[i].count = 0
        count_pieces(sa, self.text, seeds, self.seeds.size)
        for i in range(self.seeds.size):
            prefetch_suffix(sa, seeds[i].low)
        for i in range(self.seeds.size):
            for row in range(seeds[i].low, seeds[i].low + min(seeds[i].count, <int64_t>AHEAD)):
                expect(sa, peek_suffix(sa, row) + seeds[i].length, cold)
        for i in range(self.seeds.size):
            prepare_filter(&test, seeds + i, self.seeds.size - i, self.length)
            memcpy(read, self.text + test.start, 4 * test.length)
            row, high = seeds[i].low, seeds[i].low + seeds[i].count
            while row < high and patience >= 0:
                if row + AHEAD < high:
                    expect(sa, peek_suffix(sa, row + AHEAD) + test.length, cold)
                has_passed = passes(&test, self.vectors, sa, row, read, &depth)
                # The next rows that begin with the same tokens have the same fate.
                end = row + 1
                if not sa.compact:
                    end = next_break(sa, end, high, depth)
                elif high - row > MANY and find(sa, &search, read, depth):
                    end = min(max(search.high, end), high)
                patience -= STEPS_A_ROW + depth - test.length
                patience -= (end - row) * has_passed * (WALK if sa.compact else 1)
                if has_passed and (patience < 0 or self.window_count + end - row > MOST_WINDOWS):
                    return -1
                while has_passed and row < end:
                    start = suffix_at(sa, row) + sa.origin - self.sa.origin - test.start
                    self.add_window(start - self.bound, start + self.length + self.bound)
                    row += 1
                row = end
            heed_interrupt(&self.heard)
        return max(patience, -1)

    cdef int add_window(self, int64_t start, int64_t stop) except -1 nogil:
        cdef int64_t at = self.window_count
        self.windows = <Weighted*>with_room(  # the second half is for the sort
            self.windows, &self.windows_room, 2 * at + 2, sizeof(Weighted)
        )
        stop = min(max(stop, 0), self.sa.length)
        self.windows[at] = Weighted(LAST - min(max(start, 0), stop), stop)
        self.window_count += 1
        return 0

    cdef void join_windows(self) noexcept nogil:
        cdef int64_t i, last = 0
        heaviest_first(self.windows, self.windows + self.window_count, self.window_count)
        for i in range(1, self.window_count):
            if <int64_t>(LAST - self.windows[i].weight) <= self.windows[last].item:
                self.windows[last].item = max(self.windows[last].item, self.windows[i].item)
            else:
                last += 1
                self.windows[last] = self.windows[i]
        self.window_count = min(last + 1, self.window_count)

    cdef void expect_window(self, int64_t number) noexcept nogil:
        if number < self.window_count:
            expect(self.sa, LAST - self.windows[number].weight, False)
            expect(self.sa, self.windows[number].item, False)

    cdef int64_t take_passage(self, int64_t start, int64_t stop) except -1 nogil:
        """Add the next passage of a stretch, after any worse ones before it. Return its end."""
        cdef Ending ending
        if not self.scan(start, stop, &ending):
            return stop
        cdef int64_t first = ending.best - self.wavefront.longest_within(
            in_array(self.text, self.length, -1, self.length),
            in_part(self.sa, ending.best, -1, ending.best - ending.floor),
            ending.edits,
        )
        cdef int64_t length = self.wavefront.longest_within(
            in_array(self.text, 0, 1, self.length),
            in_part(self.sa, first, 1, ending.ceiling - first),
            ending.edits,
        )
        if self.only_closest:
            self.bound = ending.edits - 1
        elif ending.first <= first:
            start = max(ending.floor, ending.first - self.length - self.bound)
            while start < first:
                start = self.take_passage(start, first)
        self.add(self.sa.origin + first, length, ending.edits)
        return first + length

    cdef bint scan(self, int64_t start, int64_t stop, Ending* ending) except -1 nogil:
        """Read up to a passage within the bound, and on until no better one could overlap it."""
        cdef int64_t position = start, edits
        cdef uint32_t token
        ending[0] = Ending(start, stop, -1, -1, self.bound + 1)
        self.vectors.restart(self.bound)
        while position < stop and ending.edits:
            token = token_at(self.sa, position)
            if not token and ending.best >= 0:
                break
            position += 1
            if position & 0xFFFF == 0:
                heed_interrupt(&self.heard)
            if not token:
                ending.floor = position
                self.vectors.restart(self.bound)
                continue
            edits = self.vectors.step(token)
            if edits < ending.edits:
                ending.first = position if ending.first < 0 else ending.first
                ending.best, ending.edits = position, edits
                stop = min(ending.ceiling, position + self.length + 3 * edits)
        ending.ceiling = position
        return ending.best >= 0

    cdef int add(self, int64_t start, int64_t length, int64_t edits) except -1 nogil:
        self.found = <Passage*>with_room(
            self.found, &self.found_room, self.found_count + 1, sizeof(Passage)
        )
        self.found[self.found_count] = Passage(self.number, start, length, edits)
        self.found_count += 1
        return 0


cdef inline void expect(const SuffixArray* sa, int64_t position, bint cold) noexcept nogil:
    cdef const uint8_t* address = address_of(sa, min(position, sa.length))
    prefetch(address)
    if cold:
        ask_for(&sa.pages, address)
