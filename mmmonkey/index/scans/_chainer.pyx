"""Growing the n-grams that a text shares with each document into passages, and linking those.

A passage grows for as long as it keeps up the similarity. Two that follow each other on both sides
are linked if the gap is short beside each of them, and the whole is still similar enough.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport free, llabs
from libc.string cimport memcpy, memset
from libc.time cimport time_t

import numpy as np

from ...suffixes._part cimport SuffixArray, confirm_parts, document_at, document_start
from ...suffixes.alignment._wavefront cimport Reach, Strip, Wavefront, in_array, in_part
from ...support._growable cimport with_room
from ...support._interrupts cimport heed_interrupt
from ...support._stable_sort cimport Weighted, heaviest_first
from ._shared_grams cimport MOST, SharedGrams


cdef enum:  # in words
    DROP = 5  # the edits beyond its allowance that a growing passage may try to get past
    NEAR = 30  # how far apart two n-grams of one passage may be
    DRIFT = 6  # and how far out of step
    GAP = 100  # the longest that is linked across


cdef enum:
    RECENT = 16  # passages, or hits, that are compared with a new one


cdef struct Pair:
    int64_t start  # in the corpus
    int64_t stop
    int64_t own_start  # in the text
    int64_t own_stop
    int64_t edits


cdef struct Source:  # a document of the corpus
    int64_t part
    int64_t start
    int64_t stop
    int64_t first_hit


@cython.final
cdef class Chainer:
    """Serves one thread. Each token of a text is paired with at most MOST documents."""

    cdef SharedGrams grams
    cdef Wavefront wavefront
    cdef double similarity
    cdef int64_t least, word
    cdef const uint32_t* text
    cdef int64_t length
    cdef uint8_t* depths  # the number of documents that each token has been aligned with
    cdef Source* sources
    cdef Weighted* ranked
    cdef Pair* found
    cdef int64_t size, found_room, depths_room, sources_room, ranked_room
    cdef time_t heard

    def __cinit__(self, SharedGrams grams not None, double similarity, int64_t least, int64_t word):
        """A pair has at least `least` tokens, and `word` tokens make about a word."""
        self.grams, self.similarity, self.least, self.word = grams, similarity, least, word
        self.wavefront = Wavefront()

    def __dealloc__(self):
        free(self.depths)
        free(self.sources)
        free(self.ranked)
        free(self.found)

    def pairs(self, const uint32_t[::1] text not None, const int64_t[:, ::1] documents not None):
        """Return a row for each `Pair` of some documents, which lie in `text`.

        A row of `documents` has its start and stop there, its position in its own corpus, and the
        position before which its sources must lie.
        """
        cdef int64_t i, first, at
        self.size = 0
        with nogil:
            for i in range(documents.shape[0]):
                self.text, self.length = &text[documents[i, 0]], documents[i, 1] - documents[i, 0]
                first = self.size
                self.grams.collect(self.text, self.length, documents[i, 3])
                self.pair_with_each(self.find_sources())
                for at in range(first, self.size):
                    self.found[at].own_start += documents[i, 2]
                    self.found[at].own_stop += documents[i, 2]
        table = np.empty((self.size, 5), np.int64)
        cdef int64_t[:, ::1] cells = table
        if self.size:
            memcpy(&cells[0, 0], self.found, self.size * sizeof(Pair))
        confirm_parts(self.grams.parts)
        return table

    cdef int64_t find_sources(self) except -1 nogil:
        """Drop the lone hits, group the rest by document, and return the number of documents."""
        cdef Weighted* hits = self.grams.hits
        cdef Weighted* kept = hits + self.grams.size
        cdef int64_t i, size = 0, count = 0, part = self.grams.parts.count - 1
        for i in range(self.grams.size + 1):
            self.sources = <Source*>with_room(
                self.sources, &self.sources_room, count + 1, sizeof(Source)
            )
            self.sources[count].first_hit = size
            if i < self.grams.size and self.has_company(i):
                if not count or <int64_t>hits[i].weight < self.sources[count - 1].start:
                    while part and self.grams.offsets[part] > <int64_t>hits[i].weight:
                        part -= 1
                    self.sources[count] = self.source_at(part, hits[i].weight, size)
                    count += 1
                # Now they will sort by their places in the text.
                kept[size], size = Weighted(self.length - hits[i].item, hits[i].weight), size + 1
        return count

    cdef bint has_company(self, int64_t at) noexcept nogil:
        """Return whether another hit is in line with this one. In a short passage none need be."""
        cdef const Weighted* hits = self.grams.hits
        cdef int64_t step, i, apart
        for step in range(-1, 2, 2):
            i = at + step
            while 0 <= i < self.grams.size and llabs(i - at) <= RECENT:
                apart = hits[i].weight - hits[at].weight
                if llabs(apart) > NEAR * self.word:
                    break
                if llabs(hits[i].item - hits[at].item - apart) <= DRIFT * self.word:
                    return True
                i += step
        return self.least < self.grams.long + 2 * self.grams.stride - 1

    cdef Source source_at(self, int64_t part, int64_t position, int64_t hit) noexcept nogil:
        cdef const SuffixArray* sa = self.grams.parts.sa + part
        cdef int64_t document = document_at(sa, position - self.grams.offsets[part])
        cdef int64_t origin = self.grams.offsets[part] - sa.origin
        cdef int64_t start = document_start(sa, document), stop = document_start(sa, document + 1)
        start, stop = max(start, <int64_t>0), min(stop - 1, sa.origin + sa.length)
        return Source(part, min(origin + start, position), origin + stop, hit)

    cdef int pair_with_each(self, int64_t count) except -1 nogil:
        """Take the sources with the most hits first, and the earliest among equals."""
        cdef int64_t i, size
        cdef Source* source
        if not count:
            return 0
        self.depths = <uint8_t*>with_room(self.depths, &self.depths_room, self.length, 1)
        memset(self.depths, 0, self.length)
        self.ranked = <Weighted*>with_room(self.ranked, &self.ranked_room, 2 * count, 16)
        for i in range(count):
            size = self.sources[i + 1].first_hit - self.sources[i].first_hit
            self.ranked[count - 1 - i] = Weighted(size, i)
        heaviest_first(self.ranked, self.ranked + count, count)
        for i in range(count):
            source, size = self.sources + self.ranked[i].item, self.ranked[i].weight
            self.pair_with(source, self.grams.hits + self.grams.size + source.first_hit, size)
        return 0

    cdef int pair_with(self, const Source* source, Weighted* hits, int64_t count) except -1 nogil:
        cdef int64_t first = self.size, i, place, done = 0
        heaviest_first(hits, self.grams.hits, count)
        for i in range(count):
            place = self.length - hits[i].weight
            if self.depths[place] < MOST and not self.is_known(first, hits[i].item, place):
                self.grow(first, source, hits[i].item, place)
                heed_interrupt(&self.heard)
        for i in range(first, self.size):
            for place in range(max(self.found[i].own_start, done), self.found[i].own_stop):
                self.depths[place] += self.depths[place] < MOST
            done = max(done, self.found[i].own_stop)
        self.keep_the_best(first)
        return 0

    cdef bint is_known(self, int64_t first, int64_t position, int64_t place) noexcept nogil:
        """Return whether a hit lies in a passage, or in a place that has been tried enough."""
        cdef int64_t i, tries = 0
        cdef Pair* pair
        for i in range(self.size - 1, max(first, self.size - RECENT) - 1, -1):
            pair = self.found + i
            if pair.own_start <= place < pair.own_stop:
                tries += 1
                if pair.start <= position < pair.stop or tries == 3:
                    return True
        return False

    cdef int grow(
        self, int64_t first, const Source* source, int64_t position, int64_t place
    ) except -1 nogil:
        cdef const SuffixArray* sa = self.grams.parts.sa + source.part
        cdef int64_t edge = position - self.grams.offsets[source.part], drop = DROP * self.word
        cdef Strip own = in_array(self.text, place, -1, place)
        cdef Strip theirs = in_part(sa, edge, -1, position - source.start)
        cdef Reach left, right
        self.wavefront.extend(own, theirs, self.similarity, drop, &left)
        own = in_array(self.text, place, 1, self.length - place)
        theirs = in_part(sa, edge, 1, max(source.stop - position, 0))
        self.wavefront.extend(own, theirs, self.similarity, drop, &right)
        cdef Pair pair = Pair(position - left.b, position + right.b, place - left.a, 0, 0)
        pair.own_stop, pair.edits = place + right.a, left.edits + right.edits
        return self.add(first, pair)

    cdef int add(self, int64_t first, Pair pair) except -1 nogil:
        """Add a passage, in place of the recent ones that it links to."""
        cdef int64_t i = self.size - 1, gap, own_gap, cost
        cdef Pair* before
        cdef Pair both
        while i >= max(first, self.size - RECENT):
            before, i = self.found + i, i - 1
            gap, own_gap = pair.start - before.stop, pair.own_start - before.own_stop
            cost = max(gap, own_gap, llabs(gap - own_gap))
            both = Pair(before.start, pair.stop, before.own_start, pair.own_stop, cost)
            both.edits += before.edits + pair.edits
            if (
                precedes(before, &pair)
                and cost <= min(GAP * self.word, 2 * matched(before), 2 * matched(&pair))
                and both.edits <= (1 - self.similarity) * tokens_of(&both)
            ):
                self.size -= 1
                pair, before[0] = both, self.found[self.size]
        self.found = <Pair*>with_room(self.found, &self.found_room, self.size + 1, sizeof(Pair))
        self.found[self.size] = pair
        self.size += 1
        return 0

    cdef void keep_the_best(self, int64_t first) noexcept nogil:
        """Drop the passages that are short, or that lie mostly inside a better one of the text."""
        cdef int64_t i, j, size = first
        cdef Pair pair
        for i in range(first, self.size):
            pair, j = self.found[i], size - 1
            if tokens_of(&pair) < self.least:
                continue
            while j >= max(first, size - RECENT):
                if do_overlap(&pair, self.found + j):
                    if matched(&pair) <= matched(self.found + j):
                        break
                    size -= 1
                    self.found[j] = self.found[size]
                j -= 1
            else:
                self.found[size], size = pair, size + 1
        self.size = size


cdef inline int64_t tokens_of(const Pair* pair) noexcept nogil:
    return max(pair.stop - pair.start, pair.own_stop - pair.own_start)


cdef inline bint precedes(const Pair* a, const Pair* b) noexcept nogil:
    return (
        a.start < b.start and a.stop < b.stop and a.own_start < b.own_start
        and a.own_stop < b.own_stop
    )


cdef inline int64_t matched(const Pair* pair) noexcept nogil:
    return pair.own_stop - pair.own_start - pair.edits


cdef inline bint do_overlap(const Pair* a, const Pair* b) noexcept nogil:
    cdef int64_t shared = min(a.own_stop, b.own_stop) - max(a.own_start, b.own_start)
    return 2 * shared > min(a.own_stop - a.own_start, b.own_stop - b.own_start)
