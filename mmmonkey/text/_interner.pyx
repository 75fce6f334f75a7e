"""A hash table that numbers byte strings from 1, with no Python object for any of them."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, qsort
from libc.string cimport memcmp, memcpy

import numpy as np

from ..support._growable cimport resized
from ..support._machine cimport load64, prefetch

cdef enum:
    AHEAD = 16  # how many words ahead to prefetch hash slots


cdef struct Entry:
    uint64_t head  # big-endian, so that it sorts as the bytes do
    const uint8_t* word
    uint32_t length
    uint32_t number


cdef class Interner:
    def __cinit__(self):
        self.bits = 7
        self.grow()
        self.bounds[0] = 0

    def __dealloc__(self):
        free(self.slots)
        free(self.spellings)
        free(self.bounds)

    def __len__(self):
        return self.size

    def footprint(self):
        """Return a bound on its peak memory, when it next grows or runs `sorted_words`."""
        return 150 * self.size + 3 * self.bounds[self.size]

    def add(self, const uint8_t[::1] spellings not None, const uint64_t[::1] bounds not None):
        """Intern each word `spellings[bounds[i]:bounds[i + 1]]`. Return a 0, then their numbers."""
        numbers = np.zeros(bounds.shape[0], np.uint32)
        cdef uint32_t[::1] cells = numbers
        cdef Py_ssize_t i
        cdef const uint8_t* word
        cdef int64_t length
        cdef uint64_t mixed
        with nogil:
            for i in range(1, bounds.shape[0]):
                length = word_at(spellings, bounds, min(i + AHEAD, bounds.shape[0] - 1), &word)
                mixed = hash_of(word, length, head_of(word, length))
                prefetch(&self.slots[mixed >> (64 - self.bits)])
                length = word_at(spellings, bounds, i, &word)
                cells[i] = self.number(word, length)
        return numbers

    def words(self):
        """Return the words' spellings and bounds, in the order of their numbers."""
        spellings = np.frombuffer(self.spellings[:self.bounds[self.size]], np.uint8)
        return spellings, np.array(<int64_t[:self.size + 1]>self.bounds, np.uint64)

    def sorted_words(self):
        """Return the words' numbers, spellings and bounds, sorted by the words' bytes."""
        numbers = np.empty(self.size, np.uint32)
        spellings = np.empty(self.bounds[self.size], np.uint8)
        bounds = np.zeros(self.size + 1, np.uint64)
        cdef uint32_t[::1] number_cells = numbers
        cdef uint8_t[::1] spelling_cells = spellings
        cdef uint64_t[::1] bound_cells = bounds
        cdef uint8_t[::1] buffer = np.empty(self.size * sizeof(Entry), np.uint8)
        cdef Entry* entries = <Entry*>&buffer[0]
        cdef int64_t i
        with nogil:
            for i in range(self.size):
                entries[i] = entry_for(self.spellings, &self.bounds[i], i + 1)
            qsort(entries, self.size, sizeof(Entry), compare_entries)
            for i in range(self.size):
                number_cells[i] = entries[i].number
                memcpy(&spelling_cells[bound_cells[i]], entries[i].word, entries[i].length)
                bound_cells[i + 1] = bound_cells[i] + entries[i].length
        return numbers, spellings, bounds

    cdef uint32_t number(self, const uint8_t* word, int64_t length) except 0 nogil:
        cdef uint64_t head = head_of(word, length)
        cdef Slot* slot = self.slot_for(word, length, head)
        cdef int64_t end = self.bounds[self.size] + length
        if slot.number:
            return slot.number
        if length >= 0xFFFFFFFFLL or self.size >= 0xF0000000LL:
            with gil:
                raise MemoryError
        if end >= self.capacity:
            self.spellings = <uint8_t*>resized(self.spellings, 2 * end + 1)
            self.capacity = 2 * end + 1
        memcpy(self.spellings + end - length, word, length)
        self.size += 1
        self.bounds[self.size] = end
        slot[0] = Slot(head, length, self.size)
        if 2 * self.size >= <int64_t>1 << self.bits:
            self.grow()
        return self.size

    cdef Slot* slot_for(self, const uint8_t* word, int64_t length, uint64_t head) noexcept nogil:
        cdef uint64_t at = hash_of(word, length, head) >> (64 - self.bits)
        cdef Slot* slot
        while True:
            slot = &self.slots[at]
            if slot.number == 0 or (
                slot.head == head
                and slot.length == length
                and (
                    length <= 8
                    or memcmp(self.spellings + self.bounds[slot.number - 1], word, length) == 0
                )
            ):
                return slot
            at = (at + 1) & ((<uint64_t>1 << self.bits) - 1)

    cdef int grow(self) except -1 nogil:
        cdef int64_t most = <int64_t>1 << self.bits, i, length
        cdef const uint8_t* word
        cdef uint64_t head
        self.bounds = <int64_t*>resized(self.bounds, (most + 1) * sizeof(int64_t))
        cdef Slot* slots = <Slot*>calloc(2 * most, sizeof(Slot))
        if not slots:
            with gil:
                raise MemoryError
        free(self.slots)
        self.slots = slots
        self.bits += 1
        for i in range(self.size):
            word, length = self.spellings + self.bounds[i], self.bounds[i + 1] - self.bounds[i]
            head = head_of(word, length)
            self.slot_for(word, length, head)[0] = Slot(head, length, i + 1)
        return 0


cdef inline int64_t word_at(
    const uint8_t[::1] spellings, const uint64_t[::1] bounds, Py_ssize_t i, const uint8_t** word
) noexcept nogil:
    cdef uint64_t end = min(bounds[i], <uint64_t>spellings.shape[0])
    cdef uint64_t start = min(bounds[i - 1], end)
    word[0] = &spellings[start]
    return end - start


cdef inline uint64_t head_of(const uint8_t* word, int64_t length) noexcept nogil:
    cdef uint64_t head = 0
    cdef int64_t i
    if length >= 8:
        return load64(word)
    for i in range(length):
        head |= <uint64_t>word[i] << (8 * i)
    return head


cdef inline uint64_t hash_of(const uint8_t* word, int64_t length, uint64_t head) noexcept nogil:
    cdef uint64_t mixer = 0x9E3779B97F4A7C15ULL, value = (head + length) * mixer
    cdef int64_t at = 8
    while at < length:
        value = ((value ^ (value >> 32)) + load64(word + min(at, length - 8))) * mixer
        at += 8
    return (value ^ (value >> 32)) * mixer


cdef inline Entry entry_for(
    const uint8_t* spellings, const int64_t* bounds, uint32_t number
) noexcept nogil:
    cdef Entry entry = Entry(0, spellings + bounds[0], bounds[1] - bounds[0], number)
    cdef uint32_t i
    for i in range(min(entry.length, <uint32_t>8)):
        entry.head |= <uint64_t>entry.word[i] << (56 - 8 * i)
    return entry


cdef int compare_entries(const void* left, const void* right) noexcept nogil:
    cdef const Entry* a = <const Entry*>left
    cdef const Entry* b = <const Entry*>right
    if a.head != b.head:
        return -1 if a.head < b.head else 1
    return memcmp(a.word, b.word, min(a.length, b.length)) or (-1 if a.length < b.length else 1)
