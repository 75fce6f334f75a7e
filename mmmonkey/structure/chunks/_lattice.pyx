"""The lattice of all segmentations of a text under a unigram model of words.

A table has a row for each position, and a column for each length of a word that starts there. The
text starts and ends with a 0, and no word contains one. The sums are those of the forward-backward
algorithm.
"""

from libc.math cimport INFINITY, exp, log, pow
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

import numpy as np

from ...support._hashtable cimport CountTable, extended
from ._spelling_model cimport LONGEST, Place, learn_word, place_at, spelled

LONGEST_WORD = LONGEST
cdef double NEGLIGIBLE = 1e-7  # any higher, and words that start out unlikely never recover


def to_chances(const uint32_t[::1] text not None, float[:, ::1] table not None):
    """Convert the candidate words' log weights to their posterior probabilities, in place.

    Return a likely segmentation: a word's length at each position where one starts, and else 0.
    """
    cdef int64_t size = text.shape[0], i, k, fitting = 0, start = 0
    cdef double[::1] sums = np.zeros(size + LONGEST + 1)
    cdef double weights[LONGEST]
    cdef double total
    cutting = np.zeros(size, np.uint8)
    cdef uint8_t[::1] lengths = cutting
    cdef int64_t best
    with nogil:
        for i in range(size - 1, -1, -1):  # backward pass: the log weight of all that follows
            fitting, best, total = fitting + 1 if text[i] else 0, 0, 0
            for k in range(LONGEST):
                weights[k] = table[i, k] + sums[i + k + 1] if k < max(fitting, 1) else -INFINITY
                best = k if weights[k] > weights[best] else best
            sums[i], lengths[i] = weights[best], best + 1
            for k in range(LONGEST):
                weights[k] = exp(weights[k] - sums[i]) if weights[k] > sums[i] - 20 else 0
                total += weights[k]
            sums[i] = sums[i] + log(total) if fitting else 0
            for k in range(LONGEST):
                table[i, k] = weights[k] / total
        memset(&sums[0], 0, sums.shape[0] * sizeof(double))
        sums[0] = 1
        for i in range(size):  # forward pass: the probability that a word starts here
            for k in range(LONGEST):
                table[i, k] *= sums[i]
                sums[i + k + 1] += table[i, k]
            if i == start:
                start += lengths[i]
            else:
                lengths[i] = 0
    return cutting


def to_weights(
    const uint32_t[::1] text not None,
    float[:, ::1] table not None,
    int64_t alphabet,
    double penalty,
    double strictness,
):
    """Convert the words' probabilities to log weights, each from the counts at other positions.

    A word loses `penalty` times its length^1.5, and `strictness` times its spelling's surprisal.
    """
    cdef CountTable words = CountTable(), spellings = CountTable()
    cdef int64_t size = text.shape[0], i, k
    cdef Place places[LONGEST]
    cdef double penalties[LONGEST]
    cdef double total, novelty = 0, stem = 1, chance, others
    cdef uint64_t key
    with nogil:
        total = count_words(&text[0], table, words, spellings, &novelty)
        novelty = novelty / 2 + 1
        for k in range(LONGEST):
            penalties[k] = penalty * pow(k + 1, 1.5) + log(total + novelty)
        for i in range(size - 1, -1, -1):
            words.expect(&text[i], min(<int64_t>LONGEST, size - i))
            places[i % LONGEST], key = place_at(spellings, alphabet, &text[0], i), 0
            for k in range(LONGEST):
                if not text[i + k]:
                    break
                key = extended(key, text[i + k])
                chance = spelled(&places[(i + k) % LONGEST], k + 1, &stem)
                others = max(words.get(key) - table[i, k], 0)
                table[i, k] = strictness * log(chance) - penalties[k]
                table[i, k] += log(others + novelty * chance)


cdef double count_words(
    const uint32_t* text, float[:, ::1] table, CountTable words, CountTable spellings, double* kinds
) except -1 nogil:
    """Add up expected counts, and return their total. `spellings` and `kinds` count types."""
    cdef int64_t i, k
    cdef double total = 0, count, new
    cdef uint64_t key
    for i in range(table.shape[0]):
        key = 0
        for k in range(LONGEST):
            if not text[i + k]:
                break
            key = extended(key, text[i + k])
            if table[i, k] < NEGLIGIBLE:
                table[i, k] = 0
                continue
            count = words.add(key, table[i, k])
            total += table[i, k]
            new = min(count, 1) - (count - table[i, k])
            if new > 0.001:
                learn_word(spellings, text + i, k + 1, new)
                kinds[0] += new
    return total
