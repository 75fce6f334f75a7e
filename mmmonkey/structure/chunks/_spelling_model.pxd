# The probability of a run of letters as a new word, by a trigram model of the lexicon's spellings.
# In a context, 0 stands for the start of the word; as a letter, it stands for the end.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from ...support._hashtable cimport CountTable, extended

cdef enum:
    LONGEST = 16  # the longest word that is tried


cdef struct Place:  # the probabilities of one letter of a text, by its position in a word
    double first
    double second
    double later
    double ends_as_first
    double ends


cdef inline int learn_word(
    CountTable counts, const uint32_t* word, int64_t length, double weight
) except -1 nogil:
    cdef uint64_t contexts[3]
    cdef uint64_t older = 0, last = 0, letter
    cdef int64_t i, j
    for i in range(length + 1):
        letter = word[i] if i < length else 0
        contexts[:] = [extended(0, 0), extended(1, last), extended(extended(2, last), older)]
        for j in range(3):
            counts.add(contexts[j], weight)
            counts.add(extended(contexts[j], letter), weight)
        older, last = last, letter
    return 0


cdef inline double letter_chance(
    CountTable counts, int64_t alphabet, uint64_t older, uint64_t last, uint64_t letter
) noexcept nogil:
    cdef uint64_t context = extended(0, 0)
    cdef double chance = counts.get(extended(context, letter)) + 0.5
    chance /= counts.get(context) + 0.5 * alphabet
    context = extended(1, last)
    chance = (counts.get(extended(context, letter)) + 10 * chance) / (counts.get(context) + 10)
    context = extended(extended(2, last), older)
    return (counts.get(extended(context, letter)) + 15 * chance) / (counts.get(context) + 15)


cdef inline Place place_at(
    CountTable counts, int64_t alphabet, const uint32_t* text, int64_t at
) noexcept nogil:
    cdef uint32_t older = text[at - 2] if at > 1 else 0, last = text[at - 1] if at else 0
    return Place(
        letter_chance(counts, alphabet, 0, 0, text[at]),
        letter_chance(counts, alphabet, 0, last, text[at]),
        letter_chance(counts, alphabet, older, last, text[at]),
        letter_chance(counts, alphabet, 0, text[at], 0),
        letter_chance(counts, alphabet, last, text[at], 0),
    )


cdef inline double spelled(const Place* place, int64_t length, double* stem) noexcept nogil:
    """Return the probability of the word ending at `place`. Each call adds a letter to `stem`."""
    stem[0] = place.first if length == 1 else stem[0] * (
        place.second if length == 2 else place.later
    )
    return stem[0] * (place.ends_as_first if length == 1 else place.ends)
