"""A word bigram model with a model of spellings, for sampling and choosing segmentations.

Texts and segmentations are as in _lattice.pyx. The 0 between two documents is a word of its own.
Segmentations are drawn by forward filtering, backward sampling (Mochihashi, Yamada and Ueda, 2009).
"""

cimport cython
from libc.math cimport log2
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

import numpy as np

from ...support._hashtable cimport CountTable, extended
from ...support._random cimport random_below, random_fraction
from ._spelling_model cimport LONGEST, Place, learn_word, letter_chance, place_at, spelled

cdef enum:
    WINDOW = 256  # the most letters that are segmented at a time
    PIECE = 20  # about how many letters are removed and resegmented in one step of learning
    NOVELTY = 10  # the pseudo-count of new words


cdef struct Word:  # a candidate word that ends at some position
    uint64_t key
    double alone  # its unigram probability
    double forward  # the weight of the text up to its end
    double scale  # converts the count of a bigram that it starts to a probability
    double fallback  # its backoff weight, given to the next word's unigram probability
    bint known


cdef struct WordTable:
    double total
    double few[3]  # how many entries have a count of 1, and of 2
    double discount


@cython.final
cdef class Segmenter:
    """A discounted bigram model that backs off to continuation counts, as Kneser-Ney does."""

    cdef CountTable pairs, leading, followers, leaders, spellings
    cdef WordTable of_pairs, of_words
    cdef double kinds
    cdef int64_t alphabet, longest_new
    cdef const uint32_t[::1] text
    cdef uint8_t[::1] lengths

    def __cinit__(self, text, lengths, int64_t alphabet, int64_t longest_new=LONGEST):
        """A word that occurs nowhere else in the text may have at most `longest_new` letters."""
        self.longest_new = longest_new
        self.text, self.lengths, self.alphabet = text, lengths, alphabet
        self.pairs, self.leading, self.followers = CountTable(), CountTable(), CountTable()
        self.leaders, self.spellings = CountTable(), CountTable()
        with nogil:
            self.count(extended(0, 0), 1, self.text.shape[0] - 1, 1)
            self.set_discounts()

    def forget(self):
        """Remove every word from the model, and return the text's description length in bits."""
        cdef int64_t at = 1
        cdef uint64_t before = extended(0, 0)
        cdef double bits = 0
        with nogil:
            while at < self.text.shape[0]:
                self.count(before, at, at, -1)
                bits -= log2(self.chance_of(before, &self.text[at], self.lengths[at]))
                before = key_of(&self.text[at], self.lengths[at])
                at += self.lengths[at]
        return bits

    def learn(self, uint64_t seed, bint greedy):
        """Resegment each piece of the text, given the segmentation of all the rest."""
        cdef Word[:, ::1] words = new_words()
        cdef int64_t start = 1, stop, least
        cdef uint64_t before = extended(0, 0), after
        cdef const uint32_t* text = &self.text[0]
        with nogil:
            while start < self.text.shape[0]:
                stop, least = start, PIECE + random_below(&seed, PIECE)
                while text[stop] and stop - start < least:
                    stop += self.lengths[stop]
                if stop > start:
                    self.count(before, start, stop, -1)
                    after = key_of(text + stop, self.lengths[stop])
                    self.weigh(words, text + start, stop - start, before)
                    self.trace(
                        words, &self.lengths[start], stop - start, after, NULL if greedy else &seed
                    )
                    self.count(before, start, stop, 1)
                while start < stop + (not text[stop]):
                    before = key_of(text + start, self.lengths[start])
                    start += self.lengths[start]
            self.set_discounts()

    def cut(self, const uint32_t[::1] text not None):
        """Return the likeliest segmentation of another text."""
        cdef Word[:, ::1] words = new_words()
        cutting = np.ones(text.shape[0], np.uint8)
        cdef uint8_t[::1] lengths = cutting
        cdef int64_t start = 0, stop
        cdef uint64_t before = 0
        with nogil:
            while start < text.shape[0]:
                stop = start
                while text[stop] and stop - start < WINDOW:
                    stop += 1
                self.weigh(words, &text[start], stop - start, before)
                self.trace(words, &lengths[start], stop - start, extended(0, text[stop]), NULL)
                # The last words of a window are segmented again with the next window.
                stop += -4 * LONGEST if text[stop] else 1
                while start < stop:
                    before = key_of(&text[start], lengths[start])
                    start += lengths[start]
        return cutting

    cdef int count(self, uint64_t before, int64_t at, int64_t last, double step) except -1 nogil:
        """Add `step`, 1 or -1, to the counts of the words that start from `at` to `last`."""
        cdef const uint32_t* letters
        cdef uint64_t word
        while at <= last:
            letters = &self.text[at]
            word = key_of(letters, self.lengths[at])
            self.leading.add(before, step)
            if comes_or_goes(&self.of_pairs, self.pairs.add(extended(before, word), step), step):
                self.followers.add(before, step)
                if comes_or_goes(&self.of_words, self.leaders.add(word, step), step):
                    self.kinds += step
                    if letters[0]:
                        learn_word(self.spellings, letters, self.lengths[at], step)
            before, at = word, at + self.lengths[at]
        return 0

    cdef void set_discounts(self) noexcept nogil:
        self.of_pairs.discount = discount_of(&self.of_pairs)
        self.of_words.discount = discount_of(&self.of_words)

    cdef Word word_for(self, uint64_t key, double spelling) noexcept nogil:
        cdef double leaders = self.leaders.get(key), discount = self.of_words.discount
        cdef Word word = Word(key, (NOVELTY + discount * self.kinds) * spelling, 0, 0, 1, False)
        word.alone = (word.alone + max(leaders - discount, 0)) / (self.of_words.total + NOVELTY)
        word.known = leaders > 0
        if word.known:
            word.scale = 1 / (self.leading.get(key) + 1)
            word.fallback = (1 + self.of_pairs.discount * self.followers.get(key)) * word.scale
        return word

    cdef double chance_after(self, const Word* before, const Word* word) noexcept nogil:
        cdef double count = 0
        if before.known and word.known:
            count = self.pairs.get(extended(before.key, word.key))
        return max(count - self.of_pairs.discount, 0) * before.scale + before.fallback * word.alone

    cdef double chance_of(self, uint64_t key, const uint32_t* text, int64_t length) noexcept nogil:
        cdef double spelling = 1
        cdef uint32_t older = 0, last = 0, letter
        cdef int64_t i
        for i in range(length + 1):
            letter = text[i] if i < length else 0
            spelling *= letter_chance(self.spellings, self.alphabet, older, last, letter)
            older, last = last, letter
        cdef Word before = self.word_for(key, 0)
        cdef Word word = self.word_for(key_of(text, length), spelling)
        return self.chance_after(&before, &word)

    cdef void weigh(
        self, Word[:, ::1] words, const uint32_t* text, int64_t size, uint64_t before
    ) noexcept nogil:
        """Run the forward pass, filling `words[end, length - 1]` for every candidate word."""
        cdef Place places[WINDOW]
        cdef int64_t at, k, j
        cdef double stem = 1, spelling, fallback
        cdef uint64_t key
        cdef Word* word
        for at in range(size):
            places[at] = place_at(self.spellings, self.alphabet, text, at)
        words[0, 0] = self.word_for(before, 0)
        words[0, 0].forward = 1
        for at in range(size):
            key, fallback = 0, 0
            self.leaders.expect(text + at + 1, min(<int64_t>LONGEST, size - at - 1))
            for j in range(ending_at(at)):
                fallback += words[at, j].forward * words[at, j].fallback
            while 0 < fallback < 1e-50:  # only ratios matter, and these would soon underflow
                fallback *= 1e50
                for k in range(at, min(at + LONGEST, size + 1)):
                    for j in range(k - at, ending_at(k)):
                        words[k, j].forward *= 1e50
            for k in range(min(<int64_t>LONGEST, size - at)):
                key, spelling = extended(key, text[at + k]), spelled(&places[at + k], k + 1, &stem)
                word = &words[at + k + 1, k]
                word[0] = self.word_for(key, spelling)
                word.forward = 0 if word.known or k >= self.longest_new else fallback * word.alone
                for j in range(ending_at(at) if word.known else 0):
                    word.forward += words[at, j].forward * self.chance_after(&words[at, j], word)

    cdef void trace(
        self, Word[:, ::1] words, uint8_t* lengths, int64_t end, uint64_t after, uint64_t* seed
    ) noexcept nogil:
        """Choose words from last to first, by sampling, or greedily if `seed` is NULL."""
        cdef Word word = self.word_for(after, 1e-9)
        cdef double weights[LONGEST]
        cdef double left
        cdef int64_t k, chosen
        memset(lengths, 0, end)
        while end:
            left, chosen = 0, 0
            for k in range(ending_at(end)):
                weights[k] = words[end, k].forward * self.chance_after(&words[end, k], &word)
                left += weights[k]
                chosen = k if weights[k] > weights[chosen] else chosen
            if seed:
                left, chosen = left * random_fraction(seed), 0
                while chosen + 1 < ending_at(end) and left >= weights[chosen]:
                    left, chosen = left - weights[chosen], chosen + 1
            word = words[end, chosen]
            end -= chosen + 1
            lengths[end] = chosen + 1


cdef new_words():
    fields = [("key", "u8"), ("alone", "f8"), ("forward", "f8"), ("scale", "f8")]
    fields += [("fallback", "f8"), ("known", "i4")]
    return np.zeros((WINDOW + 1, LONGEST), np.dtype(fields, align=True))


cdef inline int64_t ending_at(int64_t position) noexcept nogil:
    """Return how many candidates end at a position. At 0 there is one, the word before the text."""
    return min(max(position, 1), <int64_t>LONGEST)


cdef inline uint64_t key_of(const uint32_t* letters, int64_t length) noexcept nogil:
    cdef uint64_t key = 0
    cdef int64_t i
    for i in range(length):
        key = extended(key, letters[i])
    return key


cdef inline bint comes_or_goes(WordTable* table, double count, double step) noexcept nogil:
    """Record that a count has just moved by `step`, and return whether it left or reached 0."""
    table.total += step
    if count < 3:
        table.few[<int>count] += 1
    if count - step < 3:
        table.few[<int>(count - step)] -= 1
    return count == (step > 0)


cdef inline double discount_of(const WordTable* table) noexcept nogil:
    """Return Ney's estimate of the discount, kept away from 0 and 1."""
    return (table.few[1] + 1) / (table.few[1] + 2 * table.few[2] + 2)
