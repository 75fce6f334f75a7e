"""The texts of a tokenizer's tokens, sorted for finding those that match a text."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy

import numpy as np


@cython.final
cdef class TokenTexts:
    """Token i is `text[bounds[i]:bounds[i + 1]]`. A hit may start and end where `edges` is set."""

    def __cinit__(self, text, bounds, edges):
        self.text, self.bounds, self.edges = text, bounds, edges
        cdef int64_t token, at, ids = self.bounds.shape[0] - 1
        cdef uint8_t[::1] buffer = np.empty((np.count_nonzero(edges) + ids) * sizeof(Tail), "u1")
        self.buffer, self.heads = buffer, <Tail*>&buffer[0]
        self.tails = self.heads + ids
        with nogil:
            for token in range(ids):
                for at in range(self.bounds[token], self.bounds[token + 1]):
                    if self.edges[at]:
                        self.tails[self.tail_count] = Tail(
                            &self.text[at], self.bounds[token + 1] - at, token
                        )
                        self.tail_count += 1
            qsort(self.tails, self.tail_count, sizeof(Tail), compare_tails)
            for at in range(self.tail_count):
                if self.tails[at].text == &self.text[self.bounds[self.tails[at].token]]:
                    self.heads[self.head_count] = self.tails[at]
                    self.head_count += 1

    def spell(self, const int64_t[::1] ids not None):
        """Return the concatenated texts of the ids."""
        cdef int64_t i, length, size = 0
        for i in range(ids.shape[0]):
            size += self.length(ids[i])
        spelled = PyBytes_FromStringAndSize(NULL, size)
        cdef char* end = spelled
        for i in range(ids.shape[0]):
            length = self.length(ids[i])
            if length:
                memcpy(end, &self.text[self.bounds[ids[i]]], length)
                end += length
        return spelled

    cdef inline int64_t length(self, uint64_t token) noexcept nogil:
        """Return a token's length in bytes, or 0 for an id that the tokenizer lacks."""
        if token >= <uint64_t>self.bounds.shape[0] - 1:
            return 0
        return self.bounds[token + 1] - self.bounds[token]


def remembered(list answers not None, const int64_t[::1] ids not None, work):
    """Return `work(id)` for each id, memoized in `answers`, where None means not yet computed."""
    cdef list found = [None] * ids.shape[0]
    cdef Py_ssize_t i
    for i in range(ids.shape[0]):
        if not 0 <= ids[i] < len(answers):
            found[i] = work(ids[i])
            continue
        if answers[ids[i]] is None:
            answers[ids[i]] = work(ids[i])
        found[i] = answers[ids[i]]
    return found


cdef int compare_tails(const void* left, const void* right) noexcept nogil:
    cdef const Tail* a = <const Tail*>left
    cdef const Tail* b = <const Tail*>right
    return memcmp(a.text, b.text, min(a.length, b.length)) or <int>a.length - <int>b.length
